"""What an open library is made of. The files beside this one are its public faces."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phototagger.catalog import photos, preferences, summary
from phototagger.catalog.database import Database
from phototagger.catalog.journal import Step
from phototagger.catalog.mirror import Mirror
from phototagger.catalog.query import filters
from phototagger.catalog.thumbnails import ThumbnailStore
from phototagger.learning.corpus import Corpus
from phototagger.learning.extractors import Extractors
from phototagger.learning.likeness import Likeness
from phototagger.learning.store import ModelStore
from phototagger.learning.suggestions import Suggestions
from phototagger.learning.view import View
from phototagger.library.auto_write import AutoWriter
from phototagger.library.photo_list import PhotoList, PhotoLoader
from phototagger.plugin_api import Bools, Ints
from phototagger.registry import Registry
from phototagger.settings import Settings
from phototagger.values import Changes, Photo

PathLike = str | os.PathLike[str]
PhotoRef = PathLike | Photo
PhotoRefs = Iterable[PhotoRef] | PhotoRef
"""Paths or `Photo`s: one, several, or a `PhotoList`."""

MODELS = "models"


class Engines(NamedTuple):
    suggestions: Suggestions
    likeness: Likeness


class Parts:
    def __init__(self, directory: Path, overrides: dict[str, Any]) -> None:
        self.directory, self.overrides = directory, overrides
        self.database = Database(directory)
        self.thumbnails = ThumbnailStore(directory)
        self.loader = PhotoLoader(self.database)
        self.registry = Registry()
        self._empty_caches()
        self.auto_writer = AutoWriter(self.database, self.thumbnails, self.settings)
        self.focus: Ints = np.zeros(0, np.intp)
        self.training = threading.Lock()
        self._engines: tuple[object, Engines] | None = None
        self._step: tuple[Step, Changes] | None = None

    def close(self) -> None:
        """Also lets go of the models and features, as a closed library is often still referred to."""
        self.thumbnails.close()
        self.database.close()
        self._engines = None
        self._empty_caches()

    def settings(self) -> Settings:
        with self.database.read(committed=True) as session:
            return replace(preferences.settings(session), **self.overrides)

    def engines(self) -> Engines:
        settings = self.settings()
        suggester, similarity = (
            (name, settings.parameters.get(name, {})) for name in (settings.suggester, settings.similarity)
        )
        if (current := self._engines) is None or current[0] != (suggester, similarity):
            store = ModelStore(self.directory / MODELS)
            suggestions = Suggestions(self.registry, *suggester, store)
            likeness = Likeness(self.registry, *similarity, store, suggestions)
            self._engines = current = (suggester, similarity), Engines(suggestions, likeness)
        return current[1]

    @contextmanager
    def edit(self, label: str) -> Iterator[tuple[Step, Changes]]:
        """One undo step, or part of the one under way. The changes are filled in when the step ends."""
        with self.database.write() as session:
            if self._step:
                yield self._step
                return
            self._step = _, changes = Step(session, label), Changes()
            try:
                yield self._step
            finally:
                self._step = None
            vars(changes).update(vars(summary.changes_of(session, label)))
        if changes:
            self.auto_writer.soon()

    def ids(self, refs: PhotoRefs) -> Ints:
        if isinstance(refs, PhotoList):
            return refs.ids
        with self.database.read() as session:
            ids = [
                ref.id if isinstance(ref, Photo) else photos.require(session, ref) for ref in several(refs)
            ]
        return np.array(ids, np.int64)

    def photo_list(self, ids: Ints) -> PhotoList:
        return PhotoList(self.loader, ids)

    def matching(self, query: str, order: str = "", limit: int = -1) -> Ints:
        with self.database.read() as session:
            return photos.matching(session, *filters.condition(session, query), order, limit)

    def allowed(self, view: View, query: str = "", exclude: PhotoRefs = ()) -> Bools | None:
        """A mask over the view's photos, or None for all."""
        excluded = self.ids(exclude)
        if not query.strip() and not len(excluded):
            return None
        allowed = mask(view, self.matching(query)) if query.strip() else view.state.photos.alive
        return allowed & ~mask(view, excluded)

    def _empty_caches(self) -> None:
        self.mirror = Mirror(self.database)
        self.extractors = Extractors(self.registry, self.directory / "features", self.settings)
        self.corpus = Corpus(self.mirror, self.extractors, self.settings)


class Face:
    """Some of a library's calls."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts


def several(refs: PhotoRefs) -> Sequence[PhotoRef]:
    return [refs] if isinstance(refs, str | os.PathLike | Photo) else list(refs)


def mask(view: View, ids: Ints) -> Bools:
    chosen = np.zeros(len(view.state.photos.alive), bool)
    chosen[ids[ids < len(chosen)]] = True
    return chosen
