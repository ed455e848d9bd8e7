"""A model's row for every photo, kept current by embedding only the photos that came or changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from phototagger.learning.view import View
from phototagger.plugin_api import Arrays, Bools, Floats, Ints, Photos, SimilarityModel, Tick, no_tick, slices

Embed = Callable[[Photos], Floats]
GROWTH = 1.5


@dataclass(frozen=True, eq=False)
class Embedding:
    model: SimilarityModel
    versions: Mapping[str, str]
    """The blocks that the model reads, with the version of each that it was fitted on."""
    fitted_on: int
    """How many photos there were."""
    rows: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    marks: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """What each row was made from; 0 for no row."""

    @classmethod
    def of_library(
        cls,
        model: SimilarityModel,
        view: View,
        versions: Mapping[str, str],
        embed: Embed | None = None,
        tick: Tick = no_tick,
    ) -> Self:
        count = int(np.count_nonzero(_marks(view, versions)))
        return cls(model, versions, count).updated(view, embed, tick)

    @property
    def present(self) -> Bools:
        return self.marks.astype(bool)

    def suits(self, view: View, versions: Mapping[str, str]) -> bool:
        """Whether the model was fitted on those features, and on a library of about this size."""
        if versions != self.versions:
            return False
        return (
            self.fitted_on / GROWTH
            <= int(np.count_nonzero(_marks(view, versions)))
            <= self.fitted_on * GROWTH
        )

    def stale(self, view: View) -> Ints:
        """The photos whose rows are missing or were made from other pixels."""
        marks = _marks(view, self.versions)
        known = self.marks[: len(marks)]
        return np.flatnonzero((marks != np.pad(known, (0, len(marks) - len(known)))) & (marks != 0))

    def updated(self, view: View, embed: Embed | None = None, tick: Tick = no_tick) -> Self:
        """With exactly the view's rows. `embed` stands in for the model's own."""
        marks = _marks(view, self.versions)
        if np.array_equal(marks, self.marks):
            return self
        stale, kept = self.stale(view), self.rows[: len(marks)]
        rows = np.pad(kept, [(0, len(marks) - len(kept)), (0, 0)])
        for part in slices(len(stale), tick=tick):
            made = (embed or self.model.embed)(view.photos.take(stale[part]))
            if not rows.shape[1]:
                rows = np.zeros((len(marks), made.shape[1]), np.float32)
            rows[stale[part]] = made
        return replace(self, rows=rows, marks=marks)

    def of(self, photos: Photos, embed: Embed | None = None) -> Floats:
        """The rows of those photos that have features, be they in the library or from outside."""
        inside = photos.ids[photos.ids >= 0]
        rows: Floats = self.rows[inside[self.marks[inside] != 0]]
        readable = [block.present for name, block in photos.blocks.items() if name in self.versions]
        if len(outside := np.flatnonzero((photos.ids < 0) & np.any(readable, axis=0))):
            return np.concatenate([rows, (embed or self.model.embed)(photos.take(outside))])
        return rows

    def arrays(self) -> Arrays:
        return {
            **{f"model.{name}": array for name, array in self.model.arrays().items()},
            "versions": np.array(list(self.versions.items()), str),
            "fitted_on": np.array(self.fitted_on),
            "rows": self.rows,
            "marks": self.marks,
        }

    @classmethod
    def restore(cls, arrays: Arrays, restore_model: Callable[[Arrays], SimilarityModel]) -> Self:
        own = {name.removeprefix("model."): arrays[name] for name in arrays if name.startswith("model.")}
        versions, fitted_on = dict(arrays["versions"].tolist()), int(arrays["fitted_on"])
        return cls(restore_model(own), versions, fitted_on, arrays["rows"], arrays["marks"])


def _marks(view: View, versions: Mapping[str, str]) -> Ints:
    """Each picture's identity, with the number of its blocks in the low byte."""
    photos = view.state.photos
    blocks = sum((view.blocks[name].present for name in versions), np.zeros(len(photos.alive), np.int8))
    return np.where(photos.alive & (blocks > 0), photos.pixels << 8 | blocks, 0)
