"""What has changed in a library since a training.

It is found by comparing states, not by following edits, so that an undone edit is no news.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.view import View
from phototagger.plugin_api import Bools, Floats, Ints

REFIT_SHARE = 0.2  # of the decisions, or of the photos, at the last full fit


@dataclass(frozen=True)
class Record:
    """What a model was trained on."""

    decisions: csr_array
    """As `Scene.decisions`."""
    pixels: Ints
    """Of each photo that was scored; 0 for the others."""
    circumstances: Floats
    """Changes with a photo's folder, time or place."""
    tag_marks: Floats
    """Changes with a tag's name or parent, and with whether it is offered."""
    redrawn: Ints
    """The photos whose pixels have changed since the full fit. The model must meet them as strangers."""
    fitted_decisions: int
    fitted_photos: int
    drift: int
    """Decisions changed since the full fit."""

    @property
    def worn_out(self) -> bool:
        """Whether so much has changed that only a full fit will do."""
        strangers = abs(int(np.count_nonzero(self.pixels)) - self.fitted_photos) + len(self.redrawn)
        return (
            self.drift > REFIT_SHARE * self.fitted_decisions or strangers > REFIT_SHARE * self.fitted_photos
        )


class News:
    def __init__(self, view: View, scene: Scene, before: Record | None) -> None:
        """With no record, everything is news."""
        self._view, self._scene, self._before = view, scene, before
        self._pixels = view.state.photos.pixels * scene.scorable
        self._old_pixels = _sized(before.pixels if before else self._pixels[:0], len(self._pixels))
        redrawn = np.flatnonzero((self._old_pixels != 0) & (self._old_pixels != self._pixels))
        self.redrawn = np.union1d(before.redrawn, redrawn) if before else redrawn

    def __bool__(self) -> bool:
        return bool(self.tags.size or self.unscored.any())

    def ids(self, with_newcomers: bool = False) -> Ints:
        """Each photo's id, or -1 where the model must not go by what it remembers."""
        familiar = np.ones(len(self._pixels), bool) if with_newcomers else self._old_pixels != 0
        familiar[self.redrawn] = False
        return np.where(familiar, np.arange(len(familiar)), -1)

    @cached_property
    def decisions(self) -> csr_array:
        """(photos, tags): those that differ."""
        if not self._before:
            return self._scene.decisions.astype(bool)
        before = self._before.decisions.copy()
        before.resize(self._scene.decisions.shape)
        return self._scene.decisions != before

    @cached_property
    def tags(self) -> Ints:
        """Those with other decisions, name or parent, and those that came or went."""
        before = _sized(self._before.tag_marks if self._before else np.zeros(0), len(self._tag_marks))
        return np.union1d(self.decisions.indices, np.flatnonzero(self._tag_marks != before))

    @cached_property
    def unscored(self) -> Bools:
        """The photos that came, or changed their pixels or circumstances."""
        before = _sized(self._before.circumstances if self._before else np.zeros(0), len(self._pixels))
        changed: Bools = (self._circumstances != before) | (self._pixels != self._old_pixels)
        return self._scene.scorable & changed

    def record(self) -> Record:
        """For a training that takes in this news."""
        decisions, before = self._scene.decisions, self._before
        now = decisions, self._pixels, self._circumstances, self._tag_marks, self.redrawn
        if not before:
            return Record(*now, decisions.nnz, int(self._scene.scorable.sum()), 0)
        return Record(*now, before.fitted_decisions, before.fitted_photos, before.drift + self.decisions.nnz)

    @cached_property
    def _circumstances(self) -> Floats:
        photos = self._view.state.photos
        marks: Floats = np.nansum([photos.folder * np.pi, photos.time, *photos.position.T], axis=0)
        return marks

    @cached_property
    def _tag_marks(self) -> Floats:
        marks = self._scene.snapshot.parents.astype(float) + 100
        for block in self._scene.snapshot.names.values():
            marks += block.rows[:, :8].sum(axis=1) * block.present
        return np.where(self._view.offerable, marks, 0)


def _sized(column: np.ndarray, count: int) -> np.ndarray:
    return np.pad(column, (0, count - len(column)))
