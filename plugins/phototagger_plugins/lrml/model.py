"""The rows that the metric works on, and the model that applies it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phototagger.plugin_api import PROFILE, Arrays, Floats, Photos, SimilarityModel, Space, pack, unit

WELL_KNOWN = 2.0  # tags a photo; past this, the features still keep their share


@dataclass(frozen=True)
class Description:
    """A photo's features and its predicted tags, side by side, in a row of about unit length."""

    space: Space
    centre: Floats
    """Of the profiles; empty if they aren't used."""
    spread: float
    share: float

    @classmethod
    def fit(cls, space: Space, typical: Photos, weight: float) -> Self:
        block = typical.blocks.get(PROFILE)
        if block is None or not weight or not block.present.any():
            return cls(space, np.zeros(0, np.float32), 1.0, 0.0)
        profiles = block.rows[block.present]
        variance = float(profiles.var(axis=0).sum())
        # Calibrated predictions vary as much as they know, so weak ones get a small share.
        odds = weight * min(variance, WELL_KNOWN)
        return cls(space, profiles.mean(axis=0), variance**0.5 + 1e-6, odds / (1 + odds))

    def rows(self, photos: Photos) -> Floats:
        features = self.space.rows(photos.blocks, len(photos))
        profiles = np.zeros((len(photos), len(self.centre)), np.float32)
        if self.share and (block := photos.blocks.get(PROFILE)):
            centred = (block.rows[block.present] - self.centre) / self.spread
            # Only halfway to unit length: where little is predicted, the features should decide.
            profiles[block.present] = unit(centred) * np.sqrt(np.linalg.norm(centred, axis=1, keepdims=True))
        return np.hstack([features * (1 - self.share) ** 0.5, profiles * self.share**0.5])


@dataclass(frozen=True)
class LrmlModel(SimilarityModel):
    description: Description
    axes: Floats
    """W, such that M = W W^T."""

    def embed(self, photos: Photos) -> Floats:
        """The metric turns a row, but doesn't stretch it: long rows would match everything."""
        rows = self.description.rows(photos)
        embedded: Floats = unit(rows @ self.axes) * np.linalg.norm(rows, axis=1, keepdims=True)
        return embedded

    def score(self, rows: Floats, like: Floats, unlike: Floats) -> Floats:
        scores = super().score(rows, unit(like), unit(unlike))
        return scores / float(scores.max(initial=1))

    def arrays(self) -> Arrays:
        return pack(self)
