"""Joins the catalogue's arrays with the stored features into a `View`."""

import hashlib
import threading
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from phototagger import names
from phototagger.catalog.mirror import Mirror, PhotoColumns, TagColumns
from phototagger.learning import starter
from phototagger.learning.extractors import Extractors
from phototagger.learning.view import View
from phototagger.plugin_api import Bools, Ints
from phototagger.settings import Settings


class Corpus:
    def __init__(self, mirror: Mirror, extractors: Extractors, settings: Callable[[], Settings]) -> None:
        self._mirror, self._extractors, self._settings = mirror, extractors, settings
        self._lock = threading.Lock()
        self._latest: tuple[object, View] | None = None

    def view(self) -> View:
        with self._lock:
            state, sources = self._mirror.current(), self._extractors.in_use()
            blocks = {s.name: s.block(*s.photo_rows.read(photo_keys(state.photos))) for s in sources}
            named = {
                s.name: s.block(*s.name_rows.read(name_keys(state.tags))) for s in sources if s.knows_text
            }
            starters = self._settings().starter_vocabulary
            stores = [(s, s.photo_rows.generation, s.name_rows.generation) for s in sources]
            made_from = state.photos, state.tags, state.decisions, stores, starters
            if self._latest is None or self._latest[0] != made_from:
                versions = {source.name: source.version for source in sources}
                self._latest = (
                    made_from,
                    View(state, blocks, named, versions, _offerable(state.tags, starters)),
                )
            return self._latest[1]


@lru_cache(maxsize=1)
def photo_keys(photos: PhotoColumns) -> Ints:
    return photos.pixels * photos.alive


@lru_cache(maxsize=1)
def name_keys(tags: TagColumns) -> Ints:
    return np.array([_name_key(path) for path in tags.path], np.int64)


@lru_cache(maxsize=2**16)
def _name_key(path: str) -> int:
    digest = hashlib.sha256(names.fold(names.leaf(path)).encode()).digest()
    return int.from_bytes(digest[:8], signed=True) if path else 0


@lru_cache(maxsize=1)
def _offerable(tags: TagColumns, with_starters: bool) -> Bools:
    own = tags.listed & tags.learnable
    return own | starter.offered(tags) if with_starters else own
