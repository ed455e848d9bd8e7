"""Plain distance. Between unit rows it ranks exactly as the cosine does."""

from dataclasses import dataclass, field

from phototagger.plugin_api import PROFILE, Arrays, Projection, Similarity, Snapshot, Tick, no_tick


@dataclass(frozen=True)
class Euclidean(Similarity):
    dimensions: int = field(default=256, metadata={"help": "How many principal directions to keep", "min": 1})

    def fit(self, snapshot: Snapshot, tick: Tick = no_tick) -> Projection:
        tick(0)
        features = {name: block for name, block in snapshot.photos.blocks.items() if name != PROFILE}
        return Projection.plain(features, len(snapshot.photos), self.dimensions, snapshot.seed)

    def restore(self, arrays: Arrays) -> Projection:
        return Projection.restore(arrays)
