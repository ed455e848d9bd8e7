"""Times the window, and the longest pause of its event loop, while it indexes and trains.

    python benchmarks/generated.py LIBRARY --photos 100000 --keywords 10000
    python benchmarks/window.py LIBRARY

It works on a copy of the library, in a new process, so that launch is timed from the interpreter's start.
With no display it paints off screen.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phototagger.gui.window import Window

NEW_PHOTOS = 2000
SCROLL_STEPS = 300
TICK_MS = 4
PATIENCE = 1800  # seconds, for any one step

Until = Callable[[], object]
Steps = Iterator[tuple[str, Until]]
"""After each action: its name, or none if it only prepares, and how to tell that it is done."""


def measure(directory: Path, features: Sequence[str] = ("classic",)) -> dict[str, float]:
    """Seconds, by name. `features` are those that the library was generated with."""
    with tempfile.TemporaryDirectory() as scratch:
        library, photos = shutil.copytree(directory, Path(scratch, "library")), Path(scratch, "new")
        Path(library, "window.ini").unlink(missing_ok=True)
        _make_photos(photos)
        screen = (
            {} if os.environ.get("DISPLAY") or sys.platform != "linux" else {"QT_QPA_PLATFORM": "offscreen"}
        )
        command = [sys.executable, __file__, str(library), "--drive", str(photos), str(time.time())]
        done = subprocess.run(
            [*command, "--features", *features],
            env=screen | dict(os.environ),
            stdout=subprocess.PIPE,
            check=True,
        )
    return dict(json.loads(done.stdout))


def _make_photos(folder: Path) -> None:
    import numpy as np
    from PIL import Image

    folder.mkdir()
    for number, blobs in enumerate(
        np.random.default_rng(0).integers(256, size=(NEW_PHOTOS, 4, 6, 3), dtype=np.uint8)
    ):
        Image.fromarray(blobs).resize((900, 600), Image.Resampling.BILINEAR).save(folder / f"{number}.jpg")


def _session(window: "Window", new_photos: Path) -> Steps:
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from phototagger.gui.session.view_state import Filter
    from phototagger.gui.session.workers import Lane

    session, state, workspace = window.session, window.state, window.workspace
    grid, review, inspector = workspace.stage.photos.grid, workspace.stage.review, workspace.inspector

    def listed() -> bool:
        return state.listed.value is not None and grid.is_filled()

    def said(start: str) -> Until:
        return lambda: window.status.message.text().startswith(start)

    def tag(name: str) -> Until:
        inspector.tags.entry.setText(name)
        QTest.keyClick(inspector.tags.entry, Qt.Key.Key_Return)
        return said(f"Add “{name}”")

    def train_fully() -> None:
        session.jobs.start(Lane.TRAINING, lambda library, job: library.train(True, job.report, job.cancel))

    yield "first thumbnails", listed
    yield (
        "keyword tree",
        lambda: len(workspace.sidebar.keywords.tree.rows) == len(session.vocabulary.value.by_path) > 0,
    )
    common = max(
        (each for each in session.vocabulary.value.by_path.values() if "|" in each.path),
        key=lambda each: each.photos,
    )
    train_fully()
    window.upkeep.add_folder(new_photos)
    yield (
        "",
        lambda: all(
            any(job.progress for job in session.jobs.on(lane)) for lane in (Lane.SCAN, Lane.TRAINING)
        ),
    )

    bar = grid.verticalScrollBar()
    for step in range(SCROLL_STEPS):
        bar.setValue(bar.value() + 40)
        yield "" if step else "scroll", lambda: True
    bar.setValue(bar.maximum() // 2)
    yield "jump to the middle", grid.is_filled
    state.narrow(keyword=common.path)
    yield "filter", listed
    state.filter.set(Filter())
    yield "clear the filter", listed
    workspace.sidebar.keywords.finder.setText("word 1")
    yield "", lambda: True
    workspace.sidebar.keywords.finder.clear()
    grid.move_to(1)
    yield "tag", tag("One")
    grid.select_all()
    yield "select all", lambda: len(inspector.tags.list.rows) > 10
    yield "tag all", tag("All")
    session.undo()
    yield "undo of tag all", said("Undone")
    grid.move_to(1)
    yield "", lambda: not session.jobs.active and state.queue.value

    # The rest need a model. The first call of each kind loads it.
    for name in ("", "suggestions"):
        grid.move_to(grid.current + 3)
        yield name, lambda: not inspector.suggestions.busy
    for name in ("", "find similar"):
        workspace.stage.photos.find_similar(grid.tiles.ids[7:8])
        yield name, listed
    state.review(common.path)
    yield "first review page", review.commit_button.isEnabled
    review.board.select_all()
    review.commit()
    yield "review page", review.commit_button.isEnabled


def _drive(directory: Path, features: list[str], new_photos: Path, launched: float) -> dict[str, float]:
    from PySide6.QtCore import Qt, QTimer

    from phototagger import Library
    from phototagger.gui import application
    from phototagger.gui.window import Window

    program, library = application.create(), Library.open(directory, features=features)
    window = Window(library)
    window.resize(1920, 1080)
    window.show()
    steps, times, pauses = _session(window, new_photos), {}, {}
    (name, until), started, last = next(steps), launched, time.time()

    def tick() -> None:
        nonlocal name, until, started, last
        now = time.time()
        pauses[now - last], last = name or "the work between steps", now
        if window.errors.isVisible() or now - started > PATIENCE:
            raise RuntimeError(window.errors.text.text() or f"“{name}” never ended")
        if until():
            if name == "first thumbnails":
                pauses.clear()
            times[name], started = now - started, now
            name, until = next(steps)

    def end(kind: type[BaseException], error: BaseException, _: object) -> None:
        timer.stop()
        if kind is not StopIteration:
            sys.__excepthook__(kind, error, error.__traceback__)
        program.exit(kind is not StopIteration)

    sys.excepthook = end
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    failed, closing = program.exec(), time.time()
    window.close()
    library.close(wait=False)
    if failed:
        sys.exit(1)
    worst = sorted(pauses, reverse=True)
    print(
        "Longest pauses:",
        *(f"{each * 1000:.0f} ms in {pauses[each]};" for each in worst[:8]),
        file=sys.stderr,
    )
    del times[""], times["scroll"]
    return times | {
        "close": time.time() - closing,
        "longest pause": worst[0],
        "pause, 1 in 1,000": worst[len(worst) // 1000],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("--features", nargs="+", default=["classic"])
    parser.add_argument("--drive", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drive:
        print(
            json.dumps(
                _drive(options.library, options.features, Path(options.drive[0]), float(options.drive[1]))
            )
        )
    else:
        for feature, seconds in measure(options.library, options.features).items():
            print(f"{feature:24}{seconds * 1000:8.0f} ms")
