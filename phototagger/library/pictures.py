"""Thumbnails from the store, made again from the originals where the store has lost them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from phototagger.errors import UnreadableFile
from phototagger.jobs import Task, in_threads
from phototagger.library.parts import Parts
from phototagger.plugin_api import Ints

if TYPE_CHECKING:
    from PIL.Image import Image

    from phototagger.media.photo_file import PhotoFile


@contextmanager
def opened(path: Path) -> "Iterator[PhotoFile]":
    from phototagger.media.photo_file import PhotoFile

    try:
        with PhotoFile(path) as file:
            yield file
    except OSError as error:
        raise UnreadableFile(f"{path} can't be read: {error.strerror or error}.") from error
    except UnreadableFile as error:
        raise UnreadableFile(f"{path}: {error}") from error


def thumbnails(parts: Parts, ids: Ints, pixels: Ints) -> "list[Image | None]":
    from phototagger.media.photo_file import open_thumbnail

    stored = parts.thumbnails.get(pixels)
    found = (
        stored.get(key) or (key and _remade(parts, photo))
        for photo, key in zip(ids.tolist(), pixels.tolist(), strict=True)
    )
    return [open_thumbnail(jpeg) if jpeg else None for jpeg in found]


def thumbnail_of_file(path: Path) -> "Image":
    from phototagger.media.photo_file import open_thumbnail

    with opened(path) as file:
        return open_thumbnail(file.preview().jpeg)


def mend_store(parts: Parts, task: Task) -> None:
    """So that every photo can be seen offline, and none that was since changed takes up room."""
    stored, photos = parts.thumbnails.stored(), parts.mirror.current().photos
    parts.thumbnails.discard(np.setdiff1d(stored, photos.pixels))
    lost = np.flatnonzero(photos.alive & (photos.pixels != 0) & ~np.isin(photos.pixels, stored))
    with closing(in_threads(lambda photo: _remade(parts, photo), lost.tolist())) as results:
        for done, _ in enumerate(results, 1):
            task.report("Making thumbnails again", done, len(lost))


def _remade(parts: Parts, photo_id: int) -> bytes | None:
    (photo,) = parts.loader.load([photo_id])
    if photo.online and photo.pixels:
        with suppress(UnreadableFile), opened(photo.path) as file:
            parts.thumbnails.put({photo.pixels: (jpeg := file.preview().jpeg)})
            return jpeg
    return None
