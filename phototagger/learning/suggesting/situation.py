"""One view of the library against one training: what has changed since, and who answers for which tag."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting import fitting
from phototagger.learning.suggesting.audit import audit
from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import NOTHING, Scored, joined
from phototagger.learning.suggesting.shortlist import SMALL, shortlist
from phototagger.learning.suggesting.trained import Record, Trained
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
        snapshot = view.snapshot(trained.versions if trained else None)
        same_photos = last and last.view.state.photos is view.state.photos and last.trained is trained
        scene = Scene.of(snapshot, last.scene.groupings if last and same_photos else None)
        if last and same_photos and not np.array_equal(scene.scorable, last.scene.scorable):
            scene = Scene.of(snapshot)
        self.pixels = view.state.photos.pixels * scene.scorable
        if trained:
            familiar = (self.pixels == _sized(trained.record.pixels, len(self.pixels))) & scene.scorable
            familiar[self.redrawn] = False
            scene = scene.changed(ids=np.where(familiar, snapshot.photos.ids, -1))
        self.scene: Scene = scene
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
        stored = stored.take(open_[stored.photos] & ~self.unscored[stored.photos])
        best = stored.photos[top_k(stored.confidence, size)]
        if len(best) == size and not np.isin(self.family(tag), self.changed_tags).any():
            open_ &= self.unscored  # the background pass still speaks for the others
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
            current = self.scene.scorable & ~self.unscored
            stored = stored.take(current[stored.photos] & self.view.offerable[stored.tags])
            if stored.photos.size:
                stored = stored.take(~self.scene.settled[stored.photos, stored.tags])
            missed = np.flatnonzero(self.unscored)
            self._confident = joined([stored, self.sweep(self.predictor, missed, tick)])
        return self._confident

    @cached_property
    def audited(self) -> Scored:
        """What the stored audit says of photos that haven't changed."""
        stored = self.trained.audit if self.trained else NOTHING
        return stored.take(~self.unscored[stored.photos])

    @cached_property
    def audit(self) -> Scored:
        return audit(self.predictor, self.scene, self.audited)

    @cached_property
    def changes(self) -> csr_array:
        """(photos, tags): the decisions that differ from those trained on."""
        if not self.trained:
            return self.scene.decisions.astype(bool)
        before = self.trained.record.decisions.copy()
        before.resize(self.scene.decisions.shape)
        return self.scene.decisions != before

    @cached_property
    def changed_tags(self) -> Ints:
        before = self.trained.record.tag_marks if self.trained else np.zeros(0)
        return np.union1d(
            self.changes.indices, np.flatnonzero(self.tag_marks != _sized(before, len(self.tag_marks)))
        )

    @cached_property
    def unscored(self) -> Bools:
        """The photos that came, or changed their pixels or circumstances, since the training."""
        if not self.trained:
            return self.scene.scorable
        record, count = self.trained.record, len(self.pixels)
        moved = self.circumstances != _sized(record.circumstances, count)
        unscored: Bools = self.scene.scorable & (moved | (self.pixels != _sized(record.pixels, count)))
        return unscored

    @cached_property
    def redrawn(self) -> Ints:
        if not self.trained:
            return np.zeros(0, int)
        before = _sized(self.trained.record.pixels, len(self.pixels))
        return np.union1d(
            self.trained.record.redrawn, np.flatnonzero((before != 0) & (before != self.pixels))
        )

    @cached_property
    def circumstances(self) -> Floats:
        photos = self.view.state.photos
        marks: Floats = (
            photos.folder * np.pi + np.nan_to_num(photos.time) + np.nan_to_num(photos.position).sum(axis=1)
        )
        return marks

    @cached_property
    def tag_marks(self) -> Floats:
        snapshot = self.scene.snapshot
        marks = snapshot.parents.astype(float) + 100
        for block in snapshot.names.values():
            marks += block.rows[:, :8].sum(axis=1) * block.present
        return np.where(self.view.offerable, marks, 0)

    def record(self) -> Record:
        """For a training on this situation."""
        now = self.scene.decisions, self.pixels, self.redrawn, self.circumstances, self.tag_marks
        if not self.trained:
            return Record(*now, self.scene.decisions.nnz, int(self.scene.scorable.sum()), 0)
        before = self.trained.record
        return Record(*now, before.fitted_decisions, before.fitted_photos, before.drift + self.changes.nnz)

    def _predictor_for(self, tag: int) -> Predictor:
        changed = np.intersect1d(self.family(tag), self.changed_tags)
        if not self.scene.uses[tag]:
            return fitting.NAMES_ALONE
        if not changed.size:
            return self.predictor
        if not (updated := self._updated) or updated[0] != tag:
            quick = self.trained and fitting.update(
                self.suggester, self.trained.predictor, self.scene, changed
            )
            self._updated = updated = tag, quick or fitting.stopgap(self.suggester, self.scene, tag)
        return updated[1]

    @cached_property
    def _settled_by_tag(self) -> csr_array:
        return self.scene.settled.T.tocsr()


def _sized(column: np.ndarray, count: int) -> np.ndarray:
    return np.pad(column[:count], (0, max(0, count - len(column))))
