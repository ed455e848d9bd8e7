"""One view of the library against one training: which model answers for which tag, and on which photos."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting import fitting
from phototagger.learning.suggesting.audit import audit
from phototagger.learning.suggesting.news import News
from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import NOTHING, Scored, joined
from phototagger.learning.suggesting.shortlist import SMALL, shortlist
from phototagger.learning.suggesting.trained import Trained
from phototagger.learning.view import View
from phototagger.plugin_api import Bools, Floats, Ints, Suggester, Tick, slices, top_k

STORED, FAINTEST = 16, 0.05  # suggestions a photo that the background pass keeps, and their least confidence
NEWCOMERS = 8  # tags younger than the model that are suggested before the next training


class Situation:
    def __init__(
        self, suggester: Suggester, view: View, trained: Trained | None, last: "Situation | None" = None
    ) -> None:
        """`trained` must have been trained on features that the view still has."""
        self.suggester, self.view, self.trained = suggester, view, trained
        same_photos = last and last.view.state.photos is view.state.photos
        scene = Scene.of(
            view.snapshot(trained.versions if trained else None), last.scene if last and same_photos else None
        )
        self.news = News(view, scene, trained.record if trained else None)
        self.scene: Scene = scene.changed(ids=self.news.ids()) if trained else scene
        self.offerable = np.flatnonzero(view.offerable)
        self._updated: tuple[int, Predictor] | None = None
        self._confident: Scored | None = None

    @cached_property
    def predictor(self) -> Predictor:
        """The trained one, told of the newest tags. Until that has learnt something, a stopgap."""
        if not (self.trained and self.trained.predictor.model):
            return fitting.stopgap(self.suggester, self.scene)
        old = self.trained.predictor
        new = np.setdiff1d(np.flatnonzero(self.scene.uses), old.taught)[-NEWCOMERS:]
        return (fitting.update(self.suggester, old, self.scene, new) if new.size else None) or old

    def rate(self, tag: int, rows: Ints) -> Scored:
        """With the tag's newest decisions counted."""
        return self._predictor_for(tag).rate(self.scene, rows, tag, self.family(tag))

    def family(self, tag: int) -> Ints:
        below = self.scene.tree.family(tag)
        return np.union1d(below[self.view.offerable[below]], [tag])

    def worth_rating(self, tag: int, allowed: Bools | None, size: int, sketch: Callable[[], Floats]) -> Ints:
        """Every photo to which the tag may be offered or, if those are many, a few times `size`."""
        open_ = self.scene.scorable.copy() if allowed is None else self.scene.scorable & allowed
        open_[self._settled_by_tag[[tag]].indices] = False
        if np.count_nonzero(open_) <= max(SMALL, 2 * size):
            return np.flatnonzero(open_)
        stored = self.stored_for(tag)
        stored = stored.take(open_[stored.photos] & ~self.news.unscored[stored.photos])
        best = stored.photos[top_k(stored.confidence, size)]
        if len(best) == size and not np.isin(self.family(tag), self.news.tags).any():
            open_ &= self.news.unscored  # the background pass still speaks for the others
        if np.count_nonzero(open_) <= size:
            return np.union1d(best, np.flatnonzero(open_))
        return np.union1d(best, shortlist(self.scene, sketch(), tag, open_, size))

    def stored_for(self, tag: int) -> Scored:
        stored = self.trained.confident if self.trained else NOTHING
        return stored.take(slice(*np.searchsorted(stored.tags, np.array([tag, tag + 1], np.int32))))

    def sweep(self, predictor: Predictor, rows: Ints, tick: Tick) -> Scored:
        """The background pass: the best few suggestions for each photo."""
        found = []
        for part in slices(len(rows), 8192):
            span = fitting.portion(tick, part.start / len(rows), part.stop / len(rows))
            best = predictor.suggest(self.scene, rows[part], self.offerable, STORED, span)
            found.append(best.take(best.confidence >= FAINTEST))
        return joined(found)

    def confident(self, tick: Tick) -> Scored:
        """The stored pass, less what was decided or withdrawn since, and with the photos that it missed."""
        if self._confident is None:
            stored = self.trained.confident if self.trained else NOTHING
            current = self.scene.scorable & ~self.news.unscored
            stored = stored.take(current[stored.photos] & self.view.offerable[stored.tags])
            if stored.photos.size:
                stored = stored.take(~self.scene.settled[stored.photos, stored.tags])
            missed = np.flatnonzero(self.news.unscored)
            self._confident = joined([stored, self.sweep(self.predictor, missed, tick)])
        return self._confident

    @cached_property
    def audited(self) -> Scored:
        """What the stored audit says of photos that haven't changed."""
        stored = self.trained.audit if self.trained else NOTHING
        return stored.take(~self.news.unscored[stored.photos])

    @cached_property
    def audit(self) -> Scored:
        return audit(self.predictor, self.scene, self.audited)

    def _predictor_for(self, tag: int) -> Predictor:
        changed = np.intersect1d(self.family(tag), self.news.tags)
        if not self.scene.uses[tag]:
            return fitting.NAMES_ALONE
        if self.trained and not changed.size:
            return self.trained.predictor
        if not (updated := self._updated) or updated[0] != tag:
            quick = self.trained and fitting.update(
                self.suggester, self.trained.predictor, self.scene, changed
            )
            self._updated = updated = tag, quick or fitting.stopgap(self.suggester, self.scene, tag)
        return updated[1]

    @cached_property
    def _settled_by_tag(self) -> csr_array:
        return self.scene.settled.T.tocsr()
