"""Every photo is described by its likeness to a bounded set of landmark photos, so cost grows linearly."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from phototagger.plugin_api import Floats, Ints, Photos, keyworded, sample, top_k
from phototagger_plugins.pmf_svn.embedding import Embedding
from phototagger_plugins.pmf_svn.sparse import averaging, ones, row_sizes

SHARPNESS = 2.0
NEIGHBOURS = 32
FEWEST = 768  # landmarks; undecided photos make up the number, so that new examples find some nearby
REMEMBERED = 5120  # photos


class Sight(NamedTuple):
    """What some photos look like."""

    points: Floats
    """(photos, width) unit rows."""
    kernel: Floats
    """(photos, landmarks) likeness, from 0 to 1."""
    neighbours: Ints
    """(photos, k) the nearest voters other than the photo itself, nearest first."""
    nearness: Floats
    """(photos, k) their likeness."""


@dataclass(frozen=True)
class Landmarks:
    embedding: Embedding
    ids: Ints
    points: Floats
    voters: int
    """The first so many are keyworded, and serve as neighbours."""

    @classmethod
    def choose(cls, photos: Photos, limit: int, seed: int) -> Self:
        """Photos with decisions come first, and among them those with the rarest tags."""
        present = np.logical_and.reduce([block.present for block in photos.blocks.values()])
        embedding = Embedding.fit(photos, sample(present, seed=seed))
        decided = row_sizes(photos.tags) + row_sizes(photos.rejections) > 0
        rarity = averaging(ones(photos.tags).T.tocsr()).sum(axis=0)
        urgency = (rarity + 1e-3) / np.random.default_rng(seed).exponential(size=len(photos))
        count = min(limit, int(present.sum()), max(FEWEST, int(decided.sum())))
        ids = top_k(np.where(decided, urgency, np.where(present, -1 / urgency, -np.inf)), count)
        voting = keyworded(photos)[ids]
        ids = np.concatenate([ids[voting], ids[~voting]])
        return cls(embedding, ids, embedding.points(photos.blocks, ids), int(voting.sum()))

    def kernel(self, points: Floats) -> Floats:
        """A Gaussian of the distance to each landmark."""
        cosines = points @ self.points.T
        cosines -= 1
        cosines *= SHARPNESS
        return np.exp(cosines, out=cosines)

    def see(self, photos: Photos, rows: Ints) -> Sight:
        """Recently seen photos come from memory, as review pages keep asking about the same ones."""
        ids = photos.ids[rows]
        missing, sight = self._memory.recall(ids)
        if missing.size:
            fresh = self._look(self.embedding.points(photos.blocks, rows[missing]), ids[missing])
            self._memory.keep(ids[missing], fresh)
            for whole, part in zip(sight, fresh, strict=True):
                whole[missing] = part
        return sight

    def _look(self, points: Floats, ids: Ints) -> Sight:
        kernel = self.kernel(points)
        others = np.where(ids[:, None] == self.ids[: self.voters], 0, kernel[:, : self.voters])
        neighbours = top_k(others, NEIGHBOURS)
        return Sight(points, kernel, neighbours, np.take_along_axis(others, neighbours, 1))

    @cached_property
    def _memory(self) -> "_Memory":
        return _Memory(self._look(self.points[:0], self.ids[:0]))


class _Memory:
    """A photo's id picks its slot."""

    def __init__(self, example: Sight) -> None:
        self._ids = np.full(REMEMBERED, -2)
        self._parts: list[np.ndarray] = [
            np.zeros((REMEMBERED, part.shape[1]), part.dtype) for part in example
        ]
        self._lock = threading.Lock()

    def recall(self, ids: Ints) -> tuple[Ints, Sight]:
        """Which of the photos it lacks, and a sight that is right for the others."""
        slots = ids % REMEMBERED
        with self._lock:
            return np.flatnonzero(self._ids[slots] != ids), Sight(*(part[slots] for part in self._parts))

    def keep(self, ids: Ints, sight: Sight) -> None:
        slots, once = np.unique(ids % REMEMBERED, return_index=True)
        with self._lock:
            self._ids[slots] = np.where(ids[once] >= 0, ids[once], -2)
            for part, fresh in zip(self._parts, sight, strict=True):
                part[slots] = fresh[once]
