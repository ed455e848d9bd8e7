"""Fills a library with made-up photos, far faster than indexing would.

    python benchmarks/generated.py DIRECTORY --photos 100000 --keywords 10000 --features classic siglip2

Photos come in shoots of 200, and a third are tagged. Their features follow from their keywords, so there is
something to learn. The folders exist but hold no files, and scans find them unchanged.
"""

import argparse
import io
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image

from phototagger import Library
from phototagger.catalog import folders, records, tags
from phototagger.catalog.records import Details, FileRecord, Picture, Stamp
from phototagger.indexing.walk import Listing
from phototagger.learning.corpus import name_keys
from phototagger.library.parts import Parts
from phototagger.plugin_api import Floats, Ints, Origin

SHOOT, PER_PHOTO, LATENT, SLICE = 200, 3, 96, 10_000


def keyword(number: int) -> str:
    """Low numbers are common."""
    return f"Group {number % 100}|Keyword {number}"


def generate(directory: Path, photos: int, keywords: int, features: Sequence[str] = ("classic",)) -> None:
    """`keywords` counts the 100 groups too."""
    random = np.random.default_rng(0)
    count = max(1, keywords - 100)
    weights = 1 / (np.arange(count) + 5)
    truth = random.choice(count, (photos, PER_PHOTO), p=weights / weights.sum())
    truth[: 3 * count : 3, 0] = np.arange(count)[: len(truth[: 3 * count : 3])]
    meanings = random.standard_normal((count, LATENT), np.float32)
    with Library.open(directory, features=features) as library:
        parts = library._parts
        pixels = random.integers(2**62, size=photos) | 1
        columns = _add_rows(
            parts, directory.resolve().with_name(f"{directory.name}-photos"), truth, pixels, count
        )
        _add_thumbnails(parts, pixels)
        _add_features(parts, truth, meanings, pixels, columns)


def _add_rows(parts: Parts, root: Path, truth: Ints, pixels: Ints, keywords: int) -> Ints:
    with parts.database.write() as session:
        folders.add_root(session, root)
        columns = np.array(
            [tags.from_file(session, keyword(number), listed=True) for number in range(keywords)]
        )
        for number, key in enumerate(pixels.tolist()):
            shoot, frame = divmod(number, SHOOT)
            folder = root / f"{2000 + shoot // 250}" / f"shoot {shoot}"
            taken = datetime(2000, 1, 1, 9) + timedelta(days=shoot, seconds=40 * frame)
            file = FileRecord(f"IMG_{number}.jpg", Stamp(1, 0, 0), key.to_bytes(16), "{}")
            details = Details(taken, number % 6, "Camera", "Lens", None)
            photo = records.save(session, None, folder, [file], Picture(6000, 4000, key), details)
            if number % 3 == 0:
                rows = (
                    (tag, photo, Origin.FILE, session.revision)
                    for tag in set(columns[truth[number]].tolist())
                )
                session.run_many("INSERT INTO decisions VALUES (?, ?, ?, 1, 0, ?)", rows)
            if frame == 0:
                folder.mkdir(parents=True, exist_ok=True)
                folders.sign(session, [(folder, Listing(folder).signature)])
    return columns


def _add_thumbnails(parts: Parts, pixels: Ints) -> None:
    random, pool = np.random.default_rng(1), []
    size = (384, 256) if len(pixels) <= 100_000 else (48, 32)
    for _ in range(64):
        blobs = Image.fromarray(random.integers(256, size=(2, 3, 3), dtype=np.uint8))
        blobs.resize(size, Image.Resampling.BICUBIC).save(jpeg := io.BytesIO(), "JPEG", optimize=True)
        pool.append(jpeg.getvalue())
    for start in range(0, len(pixels), SLICE):
        parts.thumbnails.put(
            {key: pool[key // 2 % len(pool)] for key in pixels[start : start + SLICE].tolist()}
        )


def _add_features(parts: Parts, truth: Ints, meanings: Floats, pixels: Ints, columns: Ints) -> None:
    random = np.random.default_rng(2)
    shoots = random.standard_normal((len(truth) // SHOOT + 1, LATENT), np.float32)
    for source in parts.extractors.in_use():
        basis = random.standard_normal((LATENT, source.extractor.dimensions), np.float32)
        for start in range(0, len(truth), SLICE):
            numbers = np.arange(start, min(start + SLICE, len(truth)))
            rows = (meanings[truth[numbers]].sum(axis=1) + shoots[numbers // SHOOT]) @ basis
            rows += 25 * random.standard_normal(rows.shape, np.float32)
            source.photo_rows.write(numbers + 1, pixels[numbers], _unit(rows))
        if source.knows_text:
            keys = name_keys(parts.mirror.current().tags)
            vectors = random.standard_normal((len(keys), LATENT), np.float32)
            vectors[columns] += meanings
            source.name_rows.write(np.arange(1, len(keys)), keys[1:], _unit(vectors[1:] @ basis))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--keywords", type=int, default=10_000)
    parser.add_argument("--features", nargs="+", default=["classic"])
    generate(**vars(parser.parse_args()))
