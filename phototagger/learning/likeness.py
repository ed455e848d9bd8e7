"""Find similar: the back end's ranking, or plain distance, with near-identical photos first."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from phototagger.errors import StorageError, Unavailable
from phototagger.jobs import Task
from phototagger.learning.embedding import Embedding
from phototagger.learning.fingerprints import fit_fingerprints, near_identical
from phototagger.learning.learnt_rows import STAGE, LearntRows
from phototagger.learning.plain import PlainRows
from phototagger.learning.search import Ranked, best
from phototagger.learning.store import ModelStore
from phototagger.learning.suggestions import Suggestions
from phototagger.learning.view import View
from phototagger.plugin_api import Aspect, Bools, Floats, Photos, Projection, Tick, no_tick
from phototagger.registry import Registry

__all__ = ["Likeness", "Ranked"]

PLAIN_WIDTH = 128


class Likeness:
    def __init__(
        self,
        registry: Registry,
        name: str,
        parameters: Mapping[str, Any],
        store: ModelStore,
        suggestions: Suggestions,
    ) -> None:
        self._learnt = LearntRows(registry, name, parameters, store, suggestions)
        self._prints = PlainRows("fingerprints", fit_fingerprints, store)
        fit = partial(Projection.plain, dimensions=PLAIN_WIDTH)
        self._plain = {aspect: PlainRows(f"plain-{aspect}", fit, store) for aspect in ("look", "subject")}

    def outdated(self, view: View) -> bool:
        return bool(view.usable) and self._learnt.outdated(view)

    def train(self, view: View, task: Task, full: bool = False) -> None:
        """Call it after the suggester's training, whose predictions the back end learns from."""
        if view.usable and (full or self._learnt.outdated(view)):
            self.fingerprints(view, task.tick(STAGE, 0, 0))
            self._prints.save()
            self._learnt.train(view, task, full)

    def fingerprints(self, view: View, tick: Tick = no_tick) -> Embedding:
        return self._prints.current(view, view.usable, tick)

    def similar(
        self, view: View, like: Photos, unlike: Photos, top: int, by: Aspect, allowed: Bools | None
    ) -> Ranked:
        """Nothing, if none of the examples has features yet."""
        scored = None
        if by == "subject":
            with suppress(Unavailable):  # the registry lists the failure, and plain distance still works
                scored = self._learnt.scores(view, like, unlike)
        scored = scored or self._plain_scores(view, like, unlike, by)
        if scored is None:
            return Ranked(np.zeros(0, np.intp), np.zeros(0, np.float32))
        scores, present = scored
        prints = self.fingerprints(view)
        twins = near_identical(prints, prints.of(like), prints.of(unlike))
        twins = twins if allowed is None else twins[allowed[twins]]
        present[twins] = False
        photos = np.concatenate([twins, best(scores, top, present, allowed).photos])
        # A promoted photo scores at least as much as any after it.
        return Ranked(photos[:top], np.maximum.accumulate(scores[photos][::-1])[::-1][:top])

    def _plain_scores(
        self, view: View, like: Photos, unlike: Photos, by: Aspect
    ) -> tuple[Floats, Bools] | None:
        """On the features of the wanted aspect or, if the examples have none yet, on those of the other."""
        for aspect in sorted(self._plain, key=lambda aspect: aspect != by):
            if blocks := [name for name in view.usable if view.blocks[name].aspect == aspect]:
                plain = self._plain[aspect].current(view, blocks)
                with suppress(StorageError):  # it only saves the next process some time
                    self._plain[aspect].save()
                liked, unliked = plain.of(like), plain.of(unlike)
                if len(liked):
                    return plain.model.score(plain.rows, liked, unliked), plain.present
        return None
