"""The engine behind every suggestion. Any thread may call it, also while it trains."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from phototagger.errors import Unavailable
from phototagger.jobs import Task
from phototagger.learning.embedding import Embedding
from phototagger.learning.store import ModelStore
from phototagger.learning.suggesting.scored import NOTHING, Scored
from phototagger.learning.view import View
from phototagger.plugin_api import (
    Block,
    Bools,
    Floats,
    Ints,
    Origin,
    Photos,
    Projection,
    Suggester,
    Tick,
    no_tick,
    top_k,
)
from phototagger.registry import Registry

# The modules that need SciPy are imported on first use, so that opening a library stays quick.
if TYPE_CHECKING:
    from phototagger.learning.suggesting.situation import Situation
    from phototagger.learning.suggesting.trained import Trained

__all__ = ["DEFAULT_CONFIDENCE", "Scored", "Suggestions"]

DEFAULT_CONFIDENCE = 0.4
FORMAT = 3
MODEL, SKETCH = "suggester", "sketch"
STAGE = "Learning keywords"
EXACT_SELECTION = 500  # photos; a larger selection is served from the background pass


class Suggestions:
    def __init__(
        self, registry: Registry, name: str, parameters: Mapping[str, Any], store: ModelStore
    ) -> None:
        self._registry, self._name, self._parameters, self._store = registry, name, parameters, store
        self._stamp = {"format": FORMAT, "suggester": name, "parameters": dict(parameters)}
        self._loaded: tuple[int | None, Trained | None] = None, None
        self._situation: Situation | None = None
        self._sketch: Embedding | None = None
        self._lock, self._sketching = threading.Lock(), threading.Lock()

    @property
    def learnt_at(self) -> datetime | None:
        trained = self._trained()
        return datetime.fromtimestamp(trained.learnt_at) if trained and trained.predictor.model else None

    @property
    def profile_stamp(self) -> str:
        trained = self._trained()
        return trained.basis if trained and trained.predictor.model else ""

    def outdated(self, view: View) -> bool:
        from phototagger.learning.suggesting import training

        with self._facing(view) as now:
            return bool(view.usable) and (training.needs_refit(now) or bool(now.news))

    def train(self, view: View, task: Task, full: bool = False) -> None:
        from phototagger.learning.suggesting import training
        from phototagger.learning.suggesting.shortlist import SMALL
        from phototagger.learning.suggesting.situation import Situation

        if not (view.usable and (full or self.outdated(view))):
            return
        with self._facing(view) as now, self._registry.guard("suggester", self._name):
            if full := full or training.needs_refit(now):
                trained = training.train_fully(
                    Situation(self._suggester, view, None), task.tick(STAGE, 0, 0.95)
                )
            else:
                trained = training.train_on_news(
                    now, lambda: self._sketched(view).rows, task.tick(STAGE, 0, 0.95)
                )
            arrays = trained.arrays()
        if (full or now.news.unscored.any()) and np.count_nonzero(trained.record.pixels) > SMALL:
            self._store.save(
                SKETCH, {"format": FORMAT}, self._sketched(view, task.tick(STAGE, 0.95, 1)).arrays()
            )
        with self._lock:
            self._store.save(MODEL, self._stamp, arrays)
            self._loaded, self._situation = (self._store.saved_at(MODEL), trained), None

    def suggest(self, view: View, photos: Ints, top: int, min_confidence: float | None) -> Scored:
        """Up to `top` for each photo, grouped by photo in the given order."""
        photos = photos[np.sort(np.unique(photos, return_index=True)[1])]
        with self._facing(view) as now:
            if min_confidence is not None:
                return _above(now.predictor.suggest(now.scene, photos, now.offerable, top), min_confidence)
            found = now.predictor.suggest(
                now.scene, photos, now.offerable, top * int(now.scene.tree.depth.max())
            )
            return now.scene.tree.telling(_above(found, None)).first(top)

    def suggest_together(self, view: View, photos: Ints, top: int) -> list[Scored]:
        """The tags that most of the selection needs, each with the photos for which it is worth offering."""
        from phototagger.learning.suggesting.situation import STORED

        if len(photos) <= EXACT_SELECTION:
            found = self.suggest(view, photos, max(top, STORED), None)
        else:
            selected = np.zeros(len(view.state.photos.alive), bool)
            selected[photos] = True
            found = self.confident(view, None, selected, Task())
            with self._facing(view) as now:
                found = now.scene.tree.telling(found)
        need = np.bincount(found.tags, found.confidence).astype(float)
        return [found.take(found.tags == tag).best_first() for tag in top_k(need, top) if need[tag]]

    def candidates(
        self, view: View, tag: int, top: int, min_confidence: float | None, allowed: Bools | None
    ) -> Scored:
        """For one tag across the library, with its newest decisions counted. It needs no examples."""
        with self._facing(view) as now:
            rows = now.worth_rating(tag, allowed, top + top // 4 + 16, lambda: self._sketched(view).rows)
            return _above(now.rate(tag, rows), min_confidence).best_first().take(slice(top))

    def confident(
        self, view: View, min_confidence: float | None, allowed: Bools | None, task: Task
    ) -> Scored:
        """What the background pass found and nobody has decided since. Photos new to it are scored now."""
        with self._facing(view) as now:
            found = _above(now.confident(task.tick("Finding suggestions")), min_confidence)
            return (found if allowed is None else found.take(allowed[found.photos])).best_first()

    def why(self, view: View, photo: int, tag: int, top: int) -> tuple[Ints, Floats]:
        """The photos with the tag that most support it for this photo, and how much."""
        from phototagger.learning.suggesting.support import support

        with self._facing(view) as now:
            return support(now.trained.predictor.model if now.trained else None, now.scene, photo, tag, top)

    def doubtful(self, view: View, top: int, allowed: Bools | None) -> Scored:
        """Tags that photos have, with the probability that they are right, lowest first."""
        with self._facing(view) as now:
            found = now.audit
        if not found.photos.size:
            return NOTHING
        found = found.take(now.scene.photos.tags[found.photos, found.tags] != Origin.CONFIRMED)
        found = found if allowed is None else found.take(allowed[found.photos])
        return found.take(top_k(-found.confidence, top))

    def profile(self, view: View, photos: Photos) -> Block | None:
        """A summary of each photo's predicted tags, made without its own. Dot products count shared tags."""
        from phototagger.learning.suggesting.profile import profile

        with self._facing(view) as now:
            if not (now.trained and now.trained.predictor.model):
                return None
            strangers = replace(photos, ids=np.where(photos.ids >= 0, now.scene.photos.ids[photos.ids], -1))
            return profile(
                now.trained.predictor,
                now.scene,
                strangers,
                now.trained.profile_tags,
                now.trained.profile_axes,
            )

    @cached_property
    def _suggester(self) -> Suggester:
        suggester: Suggester = self._registry.create("suggester", self._name, self._parameters)
        return suggester

    @contextmanager
    def _facing(self, view: View) -> Iterator[Situation]:
        """Work in here may run the plugin's code."""
        from phototagger.learning.suggesting.situation import Situation

        trained, last = self._trained(), self._situation
        if trained and not trained.fits(view):
            trained = None
        if not (last and last.view is view and last.trained is trained):
            self._situation = last = Situation(self._suggester, view, trained, last)
        with self._registry.isolated("suggester", self._name):
            yield last

    def _trained(self) -> Trained | None:
        """The stored model, whichever process saved it."""
        with self._lock:
            if (saved_at := self._store.saved_at(MODEL)) not in (None, self._loaded[0]):
                self._loaded = saved_at, self._load() or self._loaded[1]
            return self._loaded[1]

    def _load(self) -> Trained | None:
        from phototagger.learning.suggesting.trained import Trained

        stamp, arrays = self._store.load(MODEL) or (None, {})
        if stamp != self._stamp:
            return None
        suggester = self._suggester
        with (
            suppress(Unavailable),
            self._registry.isolated("suggester", self._name),
        ):  # training makes it again
            return Trained.restore(arrays, suggester)
        return None

    def _sketched(self, view: View, tick: Tick = no_tick) -> Embedding:
        from phototagger.learning.suggesting.shortlist import fit_sketch

        with self._sketching:
            sketch = self._sketch
            if not sketch and (stored := self._store.load(SKETCH)) and stored[0] == {"format": FORMAT}:
                sketch = Embedding.restore(stored[1], Projection.restore)
            if sketch and sketch.versions == {name: view.versions[name] for name in view.usable}:
                self._sketch = sketch.updated(view, tick=tick)
            else:
                self._sketch = fit_sketch(view, tick)
            return self._sketch


def _above(found: Scored, min_confidence: float | None) -> Scored:
    return found.take(found.confidence >= (DEFAULT_CONFIDENCE if min_confidence is None else min_confidence))
