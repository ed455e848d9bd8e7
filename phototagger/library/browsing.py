"""Looking at a library."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from phototagger import names
from phototagger.catalog import photos, problems, summary
from phototagger.errors import UnreadableFile
from phototagger.library import pictures
from phototagger.library.parts import Face, PhotoRef, PhotoRefs
from phototagger.library.photo_list import PhotoList
from phototagger.values import Changes, Photo, Problem, Status

if TYPE_CHECKING:
    from PIL.Image import Image


class Browsing(Face):
    def photos(self, query: str = "", *, sort: str = "date", descending: bool = False) -> PhotoList:
        """`sort` is "date", "name" or "rating"."""
        order = photos.order_by(sort, descending)
        self._parts.matching(query, limit=0)  # a bad query fails here, not on first use
        return PhotoList(self._parts.loader, partial(self._parts.matching, query, order))

    def photos_by_id(self, ids: Iterable[int]) -> PhotoList:
        return self._parts.photo_list(ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64))

    def photo(self, path: PhotoRef) -> Photo:
        return self._parts.loader.load(self._parts.ids(path))[0]

    def tags_of(self, paths: PhotoRefs) -> Counter[str]:
        """How many of these photos have each tag."""
        ids = self._parts.ids(paths)
        with self._parts.database.read() as session:
            return Counter(dict(sorted(summary.tags_on(session, ids), key=lambda pair: names.fold(pair[0]))))

    def thumbnail(self, path: PhotoRef) -> "Image":
        """Upright and in sRGB, also while the photo is offline."""
        photo = path if isinstance(path, Photo) else self.photo(path)
        (image,) = pictures.thumbnails(self._parts, np.array([photo.id]), np.array([photo.pixels or 0]))
        if image is None:
            raise UnreadableFile(f"There is no thumbnail of {photo.path}, and the file can't be decoded.")
        return image

    def image(self, path: PhotoRef) -> "Image":
        """The original at full size, upright and in sRGB."""
        with pictures.opened(self.photo(path).path) as file:
            return file.image()

    def status(self) -> Status:
        with self._parts.database.read() as session:
            return summary.status(session)

    def problems(self) -> list[Problem]:
        """Files that couldn't be read or written when last tried, and plugins that failed."""
        with self._parts.database.read() as session:
            return self._parts.registry.failures() + problems.listing(session)

    @property
    def revision(self) -> int:
        """Rises with every change, whichever thread or process makes it."""
        with self._parts.database.read() as session:
            return session.revision

    def changes_since(self, revision: int) -> Changes:
        with self._parts.database.read() as session:
            return summary.changes_since(session, revision)
