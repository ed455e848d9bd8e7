"""The name prior: how well a tag's name describes a photo, as far as its examples bear the name out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phototagger.plugin_api import Floats, Ints, Photos, Snapshot, sample

HUB = 0.8
CHANCE = 2.0  # standard errors by which the examples must beat the library before the name counts
PLAIN = 0.7  # the lead, in standard deviations, of a name that plainly describes its examples


@dataclass(frozen=True)
class Names:
    block: str
    """The block that knows text; "" if none does, and then every name is a row of nothing."""
    centre: Floats
    spread: Floats
    """The mean and covariance of that block's rows."""
    common: Floats
    """What all names share. Some photos match that well, whatever the name."""

    @classmethod
    def fit(cls, snapshot: Snapshot, wanted: bool) -> Self:
        if not (wanted and snapshot.names):
            return cls("", np.zeros(0, np.float32), np.zeros((0, 0), np.float32), np.zeros(0, np.float32))
        name = min(snapshot.names)
        block = snapshot.photos.blocks[name]
        rows = block.rows[sample(block.present, 2048, snapshot.seed)]
        centre, names = rows.mean(axis=0), snapshot.names[name].rows[snapshot.names[name].present]
        return cls(
            name,
            centre,
            (rows - centre).T @ (rows - centre) / len(rows),
            names.sum(axis=0) / (len(names) + 4),
        )

    def probes(self, snapshot: Snapshot, tags: Ints) -> Floats:
        """For each tag, the row whose product with `pictures` is in standard deviations above the mean."""
        if not self.block:
            return np.zeros((len(tags), 0), np.float32)
        names = snapshot.names[self.block].take(tags)
        rows = np.where(names.present[:, None], names.rows - HUB * self.common, 0)
        probes: Floats = rows / np.sqrt(np.einsum("ij,ij->i", rows @ self.spread, rows).clip(1e-8))[:, None]
        return probes

    def pictures(self, photos: Photos, rows: Ints | slice) -> Floats:
        if not self.block:
            return np.zeros((len(photos.ids[rows]), 0), np.float32)
        return photos.blocks[self.block].rows[rows] - self.centre


def trust(matches: Floats) -> float:
    """From 0 to 1, given the name's match with each example. A private name does no better than chance."""
    if not matches.size:
        return 0.0
    return float(np.clip((matches.mean() - CHANCE / np.sqrt(len(matches) + 3)) / PLAIN, 0, 1))
