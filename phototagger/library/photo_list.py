"""A sequence of photos that builds only those that are asked for."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np

from phototagger.catalog import photos
from phototagger.catalog.database import Database
from phototagger.plugin_api import Ints
from phototagger.values import Photo

_PAGE = 1000
_CACHED = 20_000


class PhotoLoader:
    """Builds `Photo`s, and keeps them for as long as the library doesn't change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._revision = -1
        self._cache: dict[int, Photo] = {}
        self._lock = threading.Lock()

    def load(self, ids: Ints | Sequence[int]) -> list[Photo]:
        wanted: list[int] = np.asarray(ids).tolist()
        with self._database.read() as session:
            cache = {} if self._database.is_writing else self._cache_for(session.revision)
            if absent := [photo for photo in wanted if photo not in cache]:
                cache |= photos.load(session, absent)
        return [cache[photo] for photo in wanted]

    def _cache_for(self, revision: int) -> dict[int, Photo]:
        with self._lock:
            if revision != self._revision or len(self._cache) > _CACHED:
                self._revision, self._cache = revision, {}
            return self._cache


class PhotoList(Sequence[Photo]):
    """Its members are fixed at its first use other than `[:n]`. Their details are always current."""

    def __init__(self, loader: PhotoLoader, members: Ints | Callable[[int], Ints]) -> None:
        """A callable gives the first so many ids, or all for -1."""
        self._loader, self._members = loader, members

    @cached_property
    def ids(self) -> Ints:
        return self._members(-1) if callable(self._members) else self._members

    def take(self, rows: Ints | Sequence[int]) -> "PhotoList":
        return PhotoList(self._loader, self.ids[np.asarray(rows, np.intp)])

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, index: int) -> Photo: ...
    @overload
    def __getitem__(self, index: slice) -> "PhotoList": ...
    def __getitem__(self, index: int | slice) -> "Photo | PhotoList":
        if not isinstance(index, slice):
            return self._loader.load([self.ids[index]])[0]
        is_start = not index.start and index.step is None and index.stop is not None and index.stop >= 0
        if is_start and callable(self._members) and "ids" not in vars(self):
            return PhotoList(self._loader, self._members(index.stop))
        return PhotoList(self._loader, self.ids[index])

    def __iter__(self) -> Iterator[Photo]:
        for start in range(0, len(self), _PAGE):
            yield from self._loader.load(self.ids[start : start + _PAGE])

    def __repr__(self) -> str:
        return f"<PhotoList of {len(self)}>"
