"""Fills in the features that are missing, from the stored thumbnails, on every core."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from phototagger import names
from phototagger.catalog.mirror import PhotoColumns, TagColumns
from phototagger.jobs import Task, in_threads
from phototagger.learning.corpus import name_keys, photo_keys
from phototagger.learning.extractors import Source
from phototagger.plugin_api import Floats, Ints

if TYPE_CHECKING:
    from PIL.Image import Image

QUICK_BATCH, SLOW_BATCH, NAME_BATCH = 32, 4, 16

Thumbnails = Callable[[Ints, Ints], "Sequence[Image | None]"]
"""From photo ids and their `pixels`."""


def missing(source: Source, photos: PhotoColumns) -> Ints:
    keys = photo_keys(photos)
    return np.flatnonzero((keys != 0) & ~source.photo_rows.read(keys)[1])


def extract_photos(
    source: Source, photos: PhotoColumns, thumbnails: Thumbnails, task: Task, focus: Callable[[], Ints]
) -> None:
    """The folders of the photos in `focus`, which may change meanwhile, go first."""

    def extract(ids: Ints) -> tuple[int, Ints, Floats | None]:
        images = thumbnails(ids, photos.pixels[ids])
        loaded = [image for image in images if image is not None]
        return (
            len(ids),
            ids[[image is not None for image in images]],
            source.of_images(loaded) if loaded else None,
        )

    waiting, done = missing(source, photos), 0
    batches = _batches(waiting, SLOW_BATCH if source.extractor.slow else QUICK_BATCH, photos.folder, focus)
    with closing(in_threads(extract, batches)) as results:
        for count, ids, rows in results:
            if rows is not None:
                source.photo_rows.write(ids, photos.pixels[ids], rows)
            task.report(f"Analysing photos ({source.name})", done := done + count, len(waiting))


def extract_names(source: Source, tags: TagColumns, wanted: Ints, task: Task) -> None:
    if not source.knows_text:
        return
    keys = name_keys(tags)
    waiting = wanted[~source.name_rows.read(keys)[1][wanted]]
    batches = [waiting[start : start + NAME_BATCH] for start in range(0, len(waiting), NAME_BATCH)]
    with closing(
        in_threads(lambda ids: source.of_texts([names.leaf(p) for p in tags.path[ids]]), batches)
    ) as results:
        for done, (ids, rows) in enumerate(zip(batches, results, strict=True)):
            source.name_rows.write(ids, keys[ids], rows)
            task.report("Reading keyword names", done * NAME_BATCH + len(ids), len(waiting))


def _batches(waiting: Ints, size: int, folder: Ints, focus: Callable[[], Ints]) -> Iterator[Ints]:
    served = None
    while len(waiting):
        if (shown := focus()) is not served:
            served, shown = shown, shown[shown < len(folder)]
            urgency = np.isin(waiting, shown).astype(int) + np.isin(folder[waiting], folder[shown])
            waiting = waiting[np.argsort(-urgency, kind="stable")]
        yield waiting[:size]
        waiting = waiting[size:]
