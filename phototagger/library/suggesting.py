"""Suggested keywords: for photos, for a keyword, and in bulk."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

import numpy as np

from phototagger import names
from phototagger.catalog import tag_edits, tags
from phototagger.catalog.mirror import REJECTED
from phototagger.errors import BadInput, Unavailable
from phototagger.jobs import OnProgress, Task
from phototagger.learning import extraction
from phototagger.learning.suggestions import DEFAULT_CONFIDENCE, Scored
from phototagger.learning.view import View
from phototagger.library.editing import counted
from phototagger.library.folding import check_top, tiles
from phototagger.library.parts import Face, PhotoRef, PhotoRefs, mask
from phototagger.library.photo_list import PhotoList
from phototagger.plugin_api import Bools, Floats, Ints
from phototagger.values import Changes, Match, Suggestion


@dataclass(frozen=True)
class SharedSuggestion:
    tag: str
    photos: PhotoList
    """Those that it is suggested for, likeliest first."""
    confidence: float
    """The mean over them."""


@dataclass(frozen=True)
class Batch:
    """What `accept_all` would do."""

    suggestions: tuple[SharedSuggestion, ...]
    """By keyword, the largest first."""
    count: int
    photos: int
    precision: float
    """The share of them expected to be right."""


class Suggesting(Face):
    default_confidence = DEFAULT_CONFIDENCE
    """What `min_confidence=None` stands for."""

    def suggest(
        self, paths: PhotoRefs, top: int = 5, min_confidence: float | None = None
    ) -> list[Suggestion]:
        """Up to `top` for each photo, best first."""
        _check(top, min_confidence)
        ids, view = self._in_view(paths)
        return self._listed(view, self._parts.engines().suggestions.suggest(view, ids, top, min_confidence))

    def suggest_together(self, paths: PhotoRefs, top: int = 9) -> list[SharedSuggestion]:
        """The keywords that a selection needs most."""
        _check(top)
        ids, view = self._in_view(paths)
        return [
            self._shared(view, each)
            for each in self._parts.engines().suggestions.suggest_together(view, ids, top)
        ]

    def candidates(
        self,
        tag: str,
        top: int = 60,
        min_confidence: float | None = None,
        *,
        query: str = "",
        exclude: PhotoRefs = (),
        fold_bursts: bool = False,
    ) -> list[Suggestion]:
        """The likeliest photos for one keyword, with its newest decisions counted."""
        _check(top, min_confidence)
        column, view = self._column(tag)
        if column >= len(view.state.tags.path):  # new in an edit that is still open
            return []
        allowed, suggestions = self._parts.allowed(view, query, exclude), self._parts.engines().suggestions

        def rank(count: int) -> tuple[Ints, Floats]:
            found = suggestions.candidates(view, column, count, min_confidence, allowed)
            return found.photos, found.confidence

        found = tiles(
            self._parts, view, rank, top, _undecided(view, column, allowed) if fold_bursts else None
        )
        return [
            Suggestion(tile.photo, view.state.tags.path[column], tile.score, tile.burst) for tile in found
        ]

    def why(self, tag: str, path: PhotoRef, top: int = 6) -> list[Match]:
        """The tagged photos that most support this suggestion."""
        _check(top)
        (photo,), (column, view) = self._parts.ids(path), self._column(tag)
        ids, weights = self._parts.engines().suggestions.why(view, int(photo), column, top)
        return list(map(Match, self._parts.loader.load(ids), weights.tolist()))

    def doubtful(self, top: int = 100, *, query: str = "") -> list[Suggestion]:
        """Tags that photos have and the model doubts, most doubted first. `confirm` or `reject` them."""
        _check(top)
        view = self._parts.corpus.view()
        return self._listed(
            view, self._parts.engines().suggestions.doubtful(view, top, self._parts.allowed(view, query))
        )

    def review_queue(
        self, query: str = "", min_confidence: float | None = None, cancel: Event | None = None
    ) -> list[tuple[str, int]]:
        """Keywords, with how many confident candidates wait for each, most first."""
        view, found = self._confident(None, query, min_confidence, Task(cancel=cancel))
        waiting = np.bincount(found.tags)
        return Counter(
            {view.state.tags.path[tag]: int(waiting[tag]) for tag in np.flatnonzero(waiting)}
        ).most_common()

    def confident(
        self,
        min_confidence: float = 0.8,
        paths: PhotoRefs | None = None,
        *,
        query: str = "",
        progress: OnProgress | None = None,
        cancel: Event | None = None,
    ) -> Batch:
        """Every suggestion at or above a confidence, for some photos or a filter."""
        view, found = self._confident(paths, query, min_confidence, Task(progress, cancel))
        found = found.take(np.argsort(found.tags, kind="stable"))
        runs = np.split(np.arange(len(found.tags)), np.flatnonzero(np.diff(found.tags)) + 1)
        shared = [
            self._shared(view, found.take(run)) for run in sorted(runs, key=len, reverse=True) if len(run)
        ]
        precision = float(found.confidence.mean()) if shared else 0.0
        return Batch(tuple(shared), len(found.tags), len(np.unique(found.photos)), precision)

    def accept_all(self, batch: Batch) -> Changes:
        """One undo step. A pair that was decided since the batch was made stays as it is."""
        with self._parts.edit(f"Accept {counted(batch.count, 'suggestion')}") as (step, changes):
            for suggestion in batch.suggestions:
                tag_edits.accept_undecided(step, suggestion.tag, suggestion.photos.ids)
        return changes

    def _confident(
        self, paths: PhotoRefs | None, query: str, min_confidence: float | None, task: Task
    ) -> tuple[View, Scored]:
        _check(0, min_confidence)
        view = self._parts.corpus.view()
        allowed = self._parts.allowed(view, query)
        if paths is not None:
            chosen = mask(view, self._parts.ids(paths))
            allowed = chosen if allowed is None else allowed & chosen
        found = self._parts.engines().suggestions.confident(view, min_confidence, allowed, task)
        return view, _without_implied(view, found)

    def _in_view(self, paths: PhotoRefs) -> tuple[Ints, View]:
        ids = self._parts.ids(paths)
        return ids, self._parts.corpus.view()

    def _column(self, tag: str) -> tuple[int, View]:
        """A keyword that is only asked about gets a column too, but doesn't join the tree."""
        parts, path = self._parts, names.checked(tag)
        with parts.database.read() as session:
            known = tags.find(session, tags.meant_by(session, path))
        if known:
            column = known.id
        else:
            with parts.database.write() as session:
                column = tags.lineage(session, path)[-1]
        view = parts.corpus.view()
        if any(column < len(block.present) and not block.present[column] for block in view.names.values()):
            for source in parts.extractors.in_use():
                with suppress(Unavailable):  # the registry lists it; the keyword's examples still count
                    extraction.extract_names(source, view.state.tags, np.array([column]), Task())
            view = parts.corpus.view()
        return column, view

    def _listed(self, view: View, found: Scored) -> list[Suggestion]:
        paths = view.state.tags.path[found.tags]
        return list(map(Suggestion, self._parts.loader.load(found.photos), paths, found.confidence.tolist()))

    def _shared(self, view: View, found: Scored) -> SharedSuggestion:
        photos = self._parts.photo_list(found.photos)
        return SharedSuggestion(view.state.tags.path[found.tags[0]], photos, float(found.confidence.mean()))


def _check(top: int, min_confidence: float | None = None) -> None:
    check_top(top)
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise BadInput(f"A confidence runs from 0 to 1, so {min_confidence} can't be one.")


def _undecided(view: View, tag: int, allowed: Bools | None) -> Bools:
    """The photos that could be offered the tag."""
    state, ancestry = view.state, [tag]
    while (parent := state.tags.parent[ancestry[-1]]) >= 0:
        ancestry.append(parent)
    refused = state.decisions.photo[
        np.isin(state.decisions.tag, ancestry) & (state.decisions.state == REJECTED)
    ]
    decided = mask(view, np.concatenate([refused, view.photos.tags[:, [tag]].nonzero()[0]]))
    return (state.photos.alive if allowed is None else allowed) & ~decided


def _without_implied(view: View, found: Scored) -> Scored:
    """Accepting "Birds|Tern" says "Birds" too."""
    photos, parents = found.photos.astype(np.int64) << 32, view.state.tags.parent[found.tags]
    return found.take(~np.isin(photos | found.tags, (photos | parents)[parents >= 0]))
