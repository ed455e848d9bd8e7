"""Times every feature through the API, the command line and the window, at two sizes, beside its bare work.

    python benchmarks/everything.py [--sizes 10000 100000] [--features classic siglip2] [--only api]

Scanning and writing are timed on a tenth as many JPEG files, 10,000 at most; the rest on generated libraries.
Figures are comparable within one run only.
"""

import argparse
import itertools
import multiprocessing
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from generated import generate, keyword
from PIL import Image

from phototagger import Library, quote

Timings = dict[str, float]


@dataclass(frozen=True)
class Feature:
    name: str
    call: Callable[[], object]
    bare: str = ""
    verb: tuple[object, ...] = ()
    runs: int = 5
    before: Callable[[], object] = lambda: None


def seconds(call: Callable[[], object], runs: int = 5, before: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def library_features(library: Library, scratch: Path) -> Iterator[Feature]:
    photos = library.photos()
    some = photos.take(np.random.default_rng(0).choice(len(photos), 1000, replace=False))
    fresh, names = itertools.cycle(some), (f"new {number}" for number in itertools.count())
    common, one = (keyword(number) for number in itertools.count()), some[0].path
    tag, in_tag = keyword(0), f"tag:{quote(keyword(0))}"

    def first_page() -> None:
        with Library.open(library.directory) as again:
            list(again.photos()[:100])

    def review() -> None:
        page = [each.photo for each in library.candidates(tag, min_confidence=0)]
        library.accept(tag, page[:40])
        library.reject(tag, page[40:])

    yield Feature("train", partial(library.train, full=True), runs=1)
    yield Feature("open", first_page, verb=("photos", "--limit", 100))
    yield Feature(
        "filter", lambda: list(library.photos(in_tag)[:100]), "pass", ("photos", in_tag, "--limit", 100)
    )
    yield Feature("keyword tree", lambda: list(library.keywords), "pass", ("keywords",))
    yield Feature("find similar", lambda: library.similar(next(fresh), 60), "pass", ("similar", one))
    yield Feature(
        "by look", lambda: library.similar(next(fresh), 60, by="look"), "pass", ("similar", one, "--by=look")
    )
    if library.can_search:
        yield Feature("search", lambda: library.search(next(names), 60), "pass", ("search", "a red kayak"))
    yield Feature("suggestions", lambda: library.suggest(next(fresh), 9, 0), "pass", ("suggest", one))
    yield Feature("review page", lambda: library.candidates(next(common), 60, 0), "pass", ("candidates", tag))
    yield Feature("why", lambda: library.why(tag, next(fresh)), "pass", ("why", tag, one))
    yield Feature("review queue", library.review_queue, "pass", ("queue",))
    yield Feature("accept all, preview", library.confident, "pass", ("accept-all", "--dry-run"))
    yield Feature("audit", library.doubtful, "pass", ("doubtful",))
    yield Feature("look-alike keywords", library.keywords.look_alikes, "", ("keywords", "look-alikes"), 1)
    yield Feature("shoots", library.shoots, "pass", ("shoots",))
    yield Feature("bursts", library.bursts, "pass", ("bursts",), 1)
    yield Feature("duplicates", library.duplicates, "pass", ("duplicates",), 1)
    yield Feature("report card", library.evaluate, runs=1)
    yield Feature("retrain after a page", library.train, "", ("train",), 3, before=review)
    library.searches.save("saved", in_tag)
    yield Feature("saved search", lambda: len(library.photos(library.searches["saved"].query)), "pass")
    yield Feature(
        "tag", lambda: library.add_tag(next(names), some), "insert", ("tag", "x", *(p.path for p in some)), 7
    )
    yield Feature("undo", library.undo, "insert", ("undo",))
    yield Feature("rename a keyword", lambda: library.keywords.rename(next(common), next(names)), "insert")
    yield Feature(
        "export",
        partial(library.export_tags, scratch / "tags.json"),
        "",
        ("export", scratch / "tags.json"),
        1,
    )
    yield Feature("backup", library.back_up, "", ("backup",), 1)


def file_features(library: Library, folder: Path) -> Iterator[Feature]:
    names = (f"new {number}" for number in itertools.count())

    def tag_some() -> None:
        library.add_tag(next(names), library.photos()[:1000])

    yield Feature("index", partial(library.index, folder), "decode", runs=1)
    yield Feature("rescan", library.index, "walk", ("index",))
    yield Feature("write 1,000 sidecars", library.write_keywords, "write", ("write",), 3, before=tag_some)


def time_all(library: Library, features: Iterator[Feature], options: argparse.Namespace) -> dict[str, Any]:
    found: dict[str, Any] = defaultdict(dict)
    command = [sys.executable, "-m", "phototagger", "--library", library.directory]
    for feature in features:
        found["bare work"][feature.name] = feature.bare
        found["api"][feature.name] = seconds(feature.call, feature.runs, feature.before)
        if feature.verb and "cli" in options.only:
            run = partial(
                subprocess.run, list(map(str, [*command, *feature.verb])), check=True, capture_output=True
            )
            found["cli"][feature.name] = seconds(run, 1, feature.before)
    return found


def make_files(folder: Path, count: int) -> list[Path]:
    random, files = np.random.default_rng(0), [folder / f"{n // 200}" / f"{n}.jpg" for n in range(count)]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(random.integers(256, size=(8, 12, 3), dtype=np.uint8)).resize((768, 512)).save(file)
    return files


def bare_work(size: int, files: list[Path], scratch: Path) -> Timings:
    def decode(file: Path) -> None:
        with Image.open(file) as image:
            image.draft("RGB", (256, 256))
            image.load()

    def write(number: int) -> None:
        with open(scratch / "draft", "wb") as file:
            file.write(bytes(1000))
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch / "draft", scratch / f"{number}.xmp")

    matrix, batches = np.random.default_rng(0).random((size, 768), np.float32), itertools.count()
    with closing(sqlite3.connect(scratch / "bare.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (a, b, PRIMARY KEY (a, b))")

        def insert() -> None:
            with database:
                database.executemany(
                    "INSERT INTO t VALUES (?, ?)", zip(range(1000), itertools.repeat(next(batches)))
                )

        return {
            "pass": seconds(lambda: np.argpartition(matrix @ matrix[0], 60), 9),
            "insert": seconds(insert, 9),
            "walk": seconds(
                lambda: [os.stat(f"{d}/{f}") for d, _, names in os.walk(scratch / "files") for f in names]
            ),
            "decode": seconds(lambda: list(map(decode, files)), 1),
            "write": seconds(lambda: list(map(write, range(1000))), 1),
        }


def measure(size: int, options: argparse.Namespace, scratch: Path) -> dict[str, Any]:
    with Library.open(scratch / "library") as library:
        library.configure(features=options.features)
        found = time_all(library, library_features(library, scratch), options)
    found["memory"] = peak_megabytes()
    files = make_files(scratch / "files", min(10_000, max(1000, size // 10)))
    with Library.open(scratch / "scanned") as library:
        library.configure(features=["classic"])
        for kind, timings in time_all(library, file_features(library, scratch / "files"), options).items():
            found[kind] |= timings
    return found | {"bare": bare_work(size, files, scratch)}


def measure_window(directory: Path, features: list[str]) -> Timings:
    import window

    return window.measure(directory, features)


def peak_megabytes() -> float:
    """NaN where there is no /proc."""
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else np.nan


def in_new_process(work: Callable[..., Any], *arguments: object) -> Any:
    """So that one step's memory and caches don't count for the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def spoken(duration: float | None) -> str:
    if duration is None:
        return ""
    return f"{duration:.1f} s" if duration >= 1 else f"{duration * 1000:.{int(duration < 0.01)}f} ms"


def print_table(sizes: list[int], results: list[dict[str, Any]]) -> None:
    columns = {"api": "API", "cli": "Command line", "window": "Window"}
    columns = {kind: title for kind, title in columns.items() if results[0].get(kind)}
    print(
        f"| {' / '.join(f'{size:,}' for size in sizes)} photos |",
        " | ".join(columns.values()),
        "| API over bare work |",
    )
    print("|---" * (len(columns) + 2) + "|")
    for name in dict.fromkeys(name for kind in columns for name in results[-1][kind]):
        cells = [
            " / ".join(filter(None, (spoken(each[kind].get(name)) for each in results))) for kind in columns
        ]
        bare = results[-1]["bare work"].get(name)
        ratios = (
            " / ".join(f"{each['api'][name] / each['bare'][bare]:.1f}" for each in results) if bare else ""
        )
        print(f"| {name} |", " | ".join(cells), f"| {f'{ratios} × {bare}' if bare else ''} |")
    for name in results[0]["bare"]:
        print(f"{name}:", " / ".join(spoken(each["bare"][name]) for each in results))
    print("peak memory of the API run:", " / ".join(f"{each['memory']:,.0f} MB" for each in results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--features", nargs="+", default=["classic"])
    parser.add_argument(
        "--only", nargs="+", choices=["api", "cli", "window"], default=["api", "cli", "window"]
    )
    options, results = parser.parse_args(), []
    for size in options.sizes:
        scratch = Path(tempfile.mkdtemp()).resolve()
        try:
            in_new_process(generate, scratch / "library", size, min(10_000, size // 10), options.features)
            results.append(in_new_process(measure, size, options, scratch))
            if "window" in options.only:
                results[-1]["window"] = in_new_process(measure_window, scratch / "library", options.features)
        finally:
            shutil.rmtree(scratch)
    print_table(options.sizes, results)


if __name__ == "__main__":
    main()
