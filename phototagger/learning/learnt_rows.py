"""The similarity back end's embedding: training it, storing it, and checking what it returns."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from phototagger.errors import Unavailable
from phototagger.jobs import Task
from phototagger.learning.embedding import Embedding
from phototagger.learning.plain import WORTH_SAVING
from phototagger.learning.store import ModelStore
from phototagger.learning.suggestions import Suggestions
from phototagger.learning.view import View
from phototagger.plugin_api import (
    PROFILE,
    Block,
    Bools,
    Floats,
    Photos,
    PluginError,
    Similarity,
    SimilarityModel,
    Tick,
    no_tick,
    slices,
)
from phototagger.registry import Registry

STAGE = "Learning what is alike"
REFIT_SHARE = 0.2  # of the tags that the model was fitted on


@dataclass(frozen=True)
class Stamp:
    parameters: dict[str, Any]
    profile: str
    revision: int
    tags: int


@dataclass
class Learnt:
    stamp: Stamp
    embedding: Embedding
    """Follows the library; the model in it stays the same."""
    unsaved: int = 0


class LearntRows:
    def __init__(
        self,
        registry: Registry,
        name: str,
        parameters: Mapping[str, Any],
        store: ModelStore,
        suggestions: Suggestions,
    ) -> None:
        self._registry, self._name, self._parameters = registry, name, dict(parameters)
        self._store, self._file, self._suggestions = store, f"similarity-{name}", suggestions
        self._loaded: tuple[int | None, Learnt | None] = None, None

    def outdated(self, view: View) -> bool:
        learnt = self._fitting(view)
        return learnt is None or learnt.unsaved + len(learnt.embedding.stale(view)) >= WORTH_SAVING

    def train(self, view: View, task: Task, full: bool) -> None:
        with self._registry.guard("similarity", self._name):
            if full or (learnt := self._fitting(view)) is None:
                self._save(self._fit(view, task))
            elif self.outdated(view):
                self._save(Learnt(learnt.stamp, self._follow(learnt, view, task.tick(STAGE))))

    def scores(self, view: View, like: Photos, unlike: Photos) -> tuple[Floats, Bools] | None:
        """Every row's score, and which rows count. None without a model that can read these examples."""
        learnt = self._learnt()
        if learnt is None or not learnt.embedding.versions.items() <= view.versions.items():
            return None
        embedding = self._follow(learnt, view)
        liked, unliked = (
            embedding.of(photos, partial(self._embed, learnt, view)) for photos in (like, unlike)
        )
        if not len(liked):
            return None
        with self._isolated():
            scores = embedding.model.score(embedding.rows, liked, unliked)
            return _checked(scores, "score", len(embedding.rows)), embedding.present

    def _fitting(self, view: View) -> Learnt | None:
        """The model, unless it should be fitted again."""
        learnt = self._learnt()
        if learnt is None or not learnt.embedding.suits(view, _usable_versions(view)):
            return None
        stamp = learnt.stamp
        changes = len(view.changed_since(stamp.revision)[0])
        recent = stamp.revision <= view.state.revision and changes <= REFIT_SHARE * stamp.tags
        return learnt if recent and stamp.profile == self._suggestions.profile_stamp else None

    def _fit(self, view: View, task: Task) -> Learnt:
        back_end, snapshot, versions = self._back_end(), view.snapshot(), _usable_versions(view)
        stamp = Stamp(
            self._parameters, self._suggestions.profile_stamp, view.state.revision, snapshot.photos.tags.nnz
        )
        profile = self._profile(view, view.photos, task.tick(STAGE, 0, 0.4))
        with self._isolated():
            snapshot = replace(snapshot, photos=_shown(view.photos, versions, profile))
            model = back_end.fit(snapshot, task.tick(STAGE, 0.4, 0.8))
            # What can't be stored fails here, not in the next process.
            model = back_end.restore(model.arrays())
            embedding = Embedding.of_library(
                model,
                view,
                versions,
                lambda photos: _rows(model, _shown(photos, versions, profile and profile.take(photos.ids))),
                task.tick(STAGE, 0.8, 1),
            )
        return Learnt(stamp, embedding)

    def _follow(self, learnt: Learnt, view: View, tick: Tick = no_tick) -> Embedding:
        old = learnt.embedding
        with self._isolated():
            learnt.embedding = new = old.updated(view, partial(self._embed, learnt, view), tick)
        if new is not old:
            learnt.unsaved += len(old.stale(view))
        return new

    def _embed(self, learnt: Learnt, view: View, photos: Photos) -> Floats:
        # Between the suggester's refit and ours, its profiles are in a basis that our model doesn't know.
        profile = (
            self._profile(view, photos) if learnt.stamp.profile == self._suggestions.profile_stamp else None
        )
        with self._isolated():
            return _rows(learnt.embedding.model, _shown(photos, learnt.embedding.versions, profile))

    def _profile(self, view: View, photos: Photos, tick: Tick = no_tick) -> Block | None:
        parts = []
        try:
            for part in slices(len(photos), tick=tick):
                if (block := self._suggestions.profile(view, photos.take(part))) is None:
                    return None
                parts.append(block)
        except Unavailable:  # the registry has the suggester's failure, and we can do without it
            return None
        return Block(
            np.concatenate([p.rows for p in parts]), np.concatenate([p.present for p in parts]), "subject"
        )

    def _learnt(self) -> Learnt | None:
        """The stored model, whichever process saved it."""
        if (saved_at := self._store.saved_at(self._file)) != self._loaded[0] and saved_at is not None:
            self._loaded = saved_at, self._load()
        return self._loaded[1]

    def _load(self) -> Learnt | None:
        stored = self._store.load(self._file)
        if stored and stored[0].get("parameters") == self._parameters:
            with suppress(Unavailable), self._isolated():
                return Learnt(Stamp(**stored[0]), Embedding.restore(stored[1], self._back_end().restore))
        return None

    def _save(self, learnt: Learnt) -> None:
        with self._isolated():
            self._store.save(self._file, asdict(learnt.stamp), learnt.embedding.arrays())
        self._loaded = self._store.saved_at(self._file), learnt

    def _back_end(self) -> Similarity:
        back_end: Similarity = self._registry.create("similarity", self._name, self._parameters)
        return back_end

    def _isolated(self) -> AbstractContextManager[None]:
        return self._registry.isolated("similarity", self._name)


def _usable_versions(view: View) -> dict[str, str]:
    return {name: view.versions[name] for name in view.usable}


def _shown(photos: Photos, versions: Mapping[str, str], profile: Block | None) -> Photos:
    """As the back end sees them: with the blocks that it is fitted on."""
    blocks = {name: block for name, block in photos.blocks.items() if name in versions}
    return replace(photos, blocks=blocks | ({PROFILE: profile} if profile else {}))


def _rows(model: SimilarityModel, photos: Photos) -> Floats:
    return _checked(model.embed(photos), "embed", len(photos), dimensions=2)


def _checked(result: Floats, method: str, count: int, dimensions: int = 1) -> Floats:
    result = np.asarray(result, np.float32)
    if result.ndim != dimensions or len(result) != count or not result.size:
        raise PluginError(f"Its {method}() gave the shape {result.shape} for {count} photos.")
    if not np.isfinite(result).all():
        raise PluginError(f"Its {method}() gave numbers that aren't finite.")
    return result
