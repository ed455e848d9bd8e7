"""The contract for finding similar photos."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from phototagger.plugin_api.base import Arrays, Floats, Tick, no_tick
from phototagger.plugin_api.snapshot import Block, Photos, Snapshot
from phototagger.plugin_api.space import Space, covered, principal_axes, sample, slices, unit

PROFILE = "profile"
"""The name of one more block, there once a suggester is trained: a summary of each photo's predicted tags.

It is predicted without the photo's own tags, so it is as reliable in training as it is for a new photo.
"""

SHUNNING = 0.5


class SimilarityModel(ABC):
    """Immutable, and called from several threads at once."""

    @abstractmethod
    def embed(self, photos: Photos) -> Floats:
        """One float32 row for each photo, also for photos that are new or lack some blocks.

        The host keeps these rows for the whole library, so a few hundred columns is plenty. A row
        depends on its own photo alone.
        """

    def score(self, rows: Floats, like: Floats, unlike: Floats) -> Floats:
        """How well each embedded row matches the examples: at least one `like`, and perhaps no `unlike`.

        Higher is better, and 1 is a perfect match. By default it is the mean dot product with the examples,
        less a share of the product with the nearest counter-example, which suits unit rows.
        """
        scores: Floats = rows @ like.mean(axis=0)
        if len(unlike):
            for part in slices(len(rows)):
                scores[part] -= SHUNNING * (unlike @ rows[part].T).max(axis=0, initial=0)
        return scores

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that `Similarity.restore` needs: arrays of numbers or text, never of objects."""


class Similarity(ABC):
    """Subclass this as a dataclass: its fields, all with defaults, are the parameters that users can set."""

    @abstractmethod
    def fit(self, snapshot: Snapshot, tick: Tick = no_tick) -> SimilarityModel:
        """The snapshot may hold no tags, or no photos. The same snapshot gives the same model."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> SimilarityModel:
        """The model that gave these arrays."""


@dataclass(frozen=True)
class Projection(SimilarityModel):
    """A ready-made model: the cosine after a linear map of the prepared features."""

    space: Space
    axes: Floats
    """(space.width, dimensions)"""

    @classmethod
    def plain(cls, blocks: Mapping[str, Block], count: int, dimensions: int, seed: int = 0) -> Self:
        """Plain distance among `count` photos, along the directions in which they differ most."""
        space = Space.fit(blocks, seed=seed)
        if space.width <= dimensions:
            return cls(space, np.eye(space.width, dtype=np.float32))
        chosen = sample(covered(blocks, count), seed=seed)
        rows = space.rows({name: block.take(chosen) for name, block in blocks.items()}, len(chosen))
        return cls(space, principal_axes(rows, dimensions))

    def embed(self, photos: Photos) -> Floats:
        return unit(self.space.rows(photos.blocks, len(photos)) @ self.axes)

    def arrays(self) -> Arrays:
        return {**self.space.arrays(), "axes": self.axes}

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        return cls(Space.restore(arrays), arrays["axes"])
