"""Keywords that can't be seen: a client, a place or an event follows from when and where a photo was taken.

Context is counted afresh from the current tags, so it needs no training.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Bools, Floats, Ints, Photos, keyworded

DAY, DAWN, MOMENT = 86400, 4 * 3600, 600  # seconds
PLACE = 0.05  # degrees: about a town
SWAY = 0.7  # the most that context alone can make of a tag before calibration
SIGNALS = 3  # for each way of grouping


@dataclass(frozen=True)
class Grouping:
    group: Ints
    """Each photo's; 0 for none."""
    distinction: Floats
    """The share of the library that lies outside each group. A group that holds everything says nothing."""

    @classmethod
    def by(cls, keys: Floats, present: Bools) -> "Grouping":
        """`keys` is NaN where unknown."""
        known = present & np.isfinite(keys)
        group = np.zeros(len(keys), np.int32)
        group[known] = np.unique(keys[known], return_inverse=True)[1] + 1
        distinction = 1 - np.bincount(group, minlength=1) / max(1, int(present.sum()))
        distinction[0] = 0
        return cls(group, distinction.astype(np.float32))


def groupings(photos: Photos, present: Bools) -> list[Grouping]:
    """By shoot, folder, day, ten minutes and place. File names and their order play no part."""
    latitude, longitude = np.floor(photos.position.T / PLACE)
    numbered = [np.where(numbers >= 0, numbers, np.nan) for numbers in (photos.shoot, photos.folder)]
    times = [np.floor((photos.time - DAWN) / DAY), np.floor(photos.time / MOMENT)]
    return [Grouping.by(keys, present) for keys in (*numbered, *times, latitude * 1e5 + longitude)]


class _Tally:
    """The decisions within each group of one grouping."""

    def __init__(self, grouping: Grouping, photos: Photos, thorough: Bools) -> None:
        self.group, distinction = grouping.group, grouping.distinction
        shape = len(distinction), photos.tags.shape[1]
        self.keyworded = np.bincount(self.group[thorough], minlength=shape[0])

        def count(pairs: csr_array, only: Bools) -> csr_array:
            found = pairs.tocoo()
            kept = only[found.row]
            cells = self.group[found.row[kept]], found.col[kept]
            return csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape)

        telling = distinction[self.group] > 0
        found = count(photos.tags, telling).tocoo()
        self.empty = not found.nnz
        if self.empty:
            return
        cells, yes, uses = (
            (found.row, found.col),
            found.data,
            np.bincount(photos.tags.indices, minlength=shape[1]),
        )
        no = count(photos.rejections, telling)[cells]
        judged = self.keyworded[found.row] + count(photos.tags, telling & ~thorough)[cells] + no
        share = distinction[found.row] * yes / (judged + 1)
        home = distinction[found.row] * yes / (uses[found.col] + 1) * yes / (yes + no)
        self.share, self.home = (
            csr_array((part.astype(np.float32), cells), shape=shape) for part in (share, home)
        )
        """Of the group's judged photos, those with the tag; of the tag's photos, those in the group."""
        self.prior = SWAY * self.share.maximum(0.8 * self.home)
        self.bound = np.bincount(found.col, distinction[found.row] * yes * (yes - 1), shape[1]) / (
            uses**2 + 1
        )
        """The chance that two photos with the tag are in the same group."""


class Context:
    def __init__(self, photos: Photos, groupings: list[Grouping]) -> None:
        self._photos, self._groupings = photos, groupings

    def prior(self, rows: Ints, tags: Ints) -> Floats:
        """(rows, tags): how probable context alone makes each tag."""
        prior = np.zeros((len(rows), len(tags)), np.float32)
        for tally in self._tallies:
            if not tally.empty:
                cells = tally.prior[tally.group[rows]][:, tags].tocoo()
                prior[cells.coords] = np.maximum(prior[cells.coords], cells.data)
        return prior

    def column(self, tag: int) -> Floats:
        """`prior` of one tag for the whole library."""
        prior = np.zeros(len(self._photos), np.float32)
        for tally in self._tallies:
            if not tally.empty:
                np.maximum(prior, tally.prior[:, [tag]].toarray().ravel().take(tally.group), out=prior)
        return prior

    def through(self, photo: int, tag: int, examples: Ints) -> Floats:
        """The part of the photo's `prior` that each example has a hand in."""
        shares = np.zeros(len(examples), np.float32)
        for tally in self._tallies:
            if not tally.empty:
                together = tally.group[examples] == tally.group[photo]
                np.maximum(shares, together * tally.prior[tally.group[photo], tag], out=shares)
        return shares

    def evidence(self, rows: Ints, tags: Ints) -> Floats:
        """Signals for each pair, and last whether its shoot has keyworded photos."""
        signals = np.zeros((len(rows), SIGNALS * len(self._tallies) + 1), np.float32)
        for number, tally in enumerate(self._tallies):
            if not tally.empty:
                cells = tally.group[rows], tags
                found = tally.share[cells], tally.home[cells], tally.bound[tags] * (cells[0] > 0)
                signals[:, SIGNALS * number : SIGNALS * (number + 1)] = np.sqrt(found).T
        shoots = self._tallies[0]
        if not shoots.empty:
            group = shoots.group[rows]
            signals[:, -1] = (group > 0) * shoots.keyworded[group] / (shoots.keyworded[group] + 3)
        return signals

    def floor(self, rows: Ints, tags: Ints) -> Floats:
        """The least probability of each pair, for a tag that fills a group and is found nowhere else.

        Calibration can't vouch for the first such tag in a library whose other tags ignore the occasion.
        """
        floor = np.zeros(len(rows), np.float32)
        for tally in self._tallies:
            if not tally.empty:
                cells = tally.group[rows], tags
                np.maximum(floor, SWAY * np.sqrt(tally.share[cells] * tally.home[cells]), out=floor)
        return floor

    @cached_property
    def _tallies(self) -> list[_Tally]:
        thorough = keyworded(self._photos)
        return [_Tally(grouping, self._photos, thorough) for grouping in self._groupings]
