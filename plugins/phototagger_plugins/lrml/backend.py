"""LRML on a library: which rows it learns from, and how far it is trusted."""

from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from phototagger.plugin_api import (
    PROFILE,
    Arrays,
    Floats,
    Ints,
    Photos,
    Similarity,
    Snapshot,
    Space,
    Tick,
    covered,
    no_tick,
    principal_axes,
    sample,
    unit,
    unpack,
)
from phototagger_plugins.lrml.metric import Metric, Objective, descend
from phototagger_plugins.lrml.model import Description, LrmlModel

WIDTH = 320  # principal directions to learn among; a step costs their cube
LESSONS = 2000  # tagged photos to learn from; a step costs their square
# The tagged photos, and the different keywords, at which each earns half of the trust.
HALF_PHOTOS, HALF_KEYWORDS = 100, 8


@dataclass(frozen=True)
class Lrml(Similarity):
    profile: float = field(
        default=1.6, metadata={"help": "The weight of predicted keywords", "min": 0, "max": 100}
    )
    look: float = field(
        default=0.1,
        metadata={
            "help": "The weight of colour and texture beside an image model's 1",
            "min": 0.001,
            "max": 100,
        },
    )
    closeness: float = field(
        default=7e-5, metadata={"help": "The pull towards plain distance (lambda)", "min": 1e-9, "max": 1}
    )
    sparsity: float = field(
        default=1e-6, metadata={"help": "The pull towards a low rank (mu)", "min": 0, "max": 1}
    )
    rank: int = field(default=192, metadata={"help": "How many dimensions to keep", "min": 1})
    iterations: int = field(
        default=25, metadata={"help": "The most steps to take; 0 learns no metric (M = I)", "min": 0}
    )

    def fit(self, snapshot: Snapshot, tick: Tick = no_tick) -> LrmlModel:
        tick(0)
        photos, seed = snapshot.photos, snapshot.seed
        features = {name: block for name, block in photos.blocks.items() if name != PROFILE}
        weights = {name: self.look for name, block in features.items() if block.aspect == "look"}
        present = covered(features, len(photos))
        tagged = present & (np.diff(photos.tags.indptr) > 0)
        trust = _trust(int(tagged.sum()), np.bincount(photos.tags.indices))
        typical = photos.take(sample(present, seed=seed))
        description = Description.fit(Space.fit(features, weights, seed), typical, self.profile * trust)
        rows = description.rows(typical)
        axes = principal_axes(rows, max(WIDTH, self.rank))
        if trust and self.iterations:
            lessons = photos.take(sample(tagged, LESSONS, seed))
            metric = self._learn(unit(description.rows(lessons)) @ axes, lessons, tick)
            axes = axes @ Metric(1 + trust * (metric.values - 1), metric.vectors).factor()
            # The rank is cut where the library's photos differ least under the metric.
            axes = axes @ principal_axes(rows @ axes, self.rank)
        return LrmlModel(description, np.ascontiguousarray(axes[:, : self.rank]))

    def restore(self, arrays: Arrays) -> LrmlModel:
        return unpack(LrmlModel, arrays)

    def _learn(self, rows: Floats, lessons: Photos, tick: Tick) -> Metric:
        # The penalties are a prior: they count for more against fewer photos.
        prior = LESSONS / len(rows)
        objective = Objective(rows, _tag_cosines(lessons), self.closeness * prior, self.sparsity * prior)
        steps = descend(objective)
        metric, _ = next(steps)
        for done, (better, _) in enumerate(islice(steps, self.iterations), 1):
            metric = better
            tick(done / self.iterations)
        return metric


def _trust(photos: int, uses: Ints) -> float:
    """From 0 to 1. A few photos, or a few keywords, say little about what makes all the others alike."""
    if photos < 2:
        return 0.0
    shares = uses[uses > 0] / uses.sum()
    keywords = np.exp(-shares @ np.log(shares)) - 1  # as many as if all were used equally, beyond the first
    return float(photos / (photos + HALF_PHOTOS) * keywords / (keywords + HALF_KEYWORDS))


def _tag_cosines(photos: Photos) -> Floats:
    """K_Y."""
    tags = (photos.tags > 0).astype(np.float32)
    shared: Floats = (tags @ tags.T).toarray()
    lengths = np.sqrt(shared.diagonal())
    return shared / lengths / lengths[:, None]
