"""The plain neighbour vote: a photo gets the tags of the tagged photos that look most like it."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import (
    Arrays,
    Floats,
    Ints,
    Photos,
    Projection,
    Snapshot,
    Suggester,
    SuggesterModel,
    Tick,
    nearest,
    no_tick,
    pack,
    sample,
    slices,
    unpack,
)

DIMENSIONS = 256
VOTERS = 16384  # more would make training quadratic
FOCUS = 8.0  # how fast a vote fades with distance


@dataclass(frozen=True)
class Vote(SuggesterModel):
    leaves_own_out: ClassVar[bool] = True

    projection: Projection
    ids: Ints
    points: Floats
    ballots: csr_array
    """(voters, tags): 1 for a tag, -1 for a rejection."""
    k: int
    abstention: float
    """A blank vote that is always cast, so that far voters alone decide little."""

    def score(self, photos: Photos, tags: Ints) -> Floats:
        places, cosines = nearest(self.projection.embed(photos), self.points, self.k + 1)
        weights = np.exp(FOCUS * (cosines - 1)) * (self.ids[places] != photos.ids[:, None])
        weights *= np.cumsum(weights > 0, axis=1) <= self.k
        weights /= weights.sum(axis=1, keepdims=True) + self.abstention
        starts = np.arange(len(photos) + 1) * places.shape[1]
        votes = csr_array((weights.ravel(), places.ravel(), starts), shape=(len(photos), len(self.ids)))
        scores: Floats = (votes @ self.ballots[:, tags]).toarray()
        return scores

    def arrays(self) -> Arrays:
        return pack(self)


@dataclass(frozen=True)
class Neighbours(Suggester):
    k: int = field(default=20, metadata={"help": "How many neighbours vote.", "min": 1, "max": 1000})

    def fit(self, snapshot: Snapshot, tick: Tick = no_tick, previous: SuggesterModel | None = None) -> Vote:
        photos = snapshot.photos
        ballots = photos.tags.sign() - photos.rejections
        ids = sample(np.diff(ballots.indptr) > 0, VOTERS, snapshot.seed)
        projection = Projection.plain(photos.blocks, len(photos), DIMENSIONS, snapshot.seed)
        points = np.vstack([projection.embed(photos.take(ids[part])) for part in slices(len(ids), tick=tick)])
        cosines = nearest(points[:: 1 + len(ids) // 256], points, 2)[1][:, -1]
        usual = min(float(np.median(cosines)), 0.7)  # of the nearest voter; bursts would make it 1
        return Vote(projection, ids, points, ballots[ids], self.k, np.exp(FOCUS * (usual - 1)) / 5)

    def restore(self, arrays: Arrays) -> Vote:
        return unpack(Vote, arrays)
