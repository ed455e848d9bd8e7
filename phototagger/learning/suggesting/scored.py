"""Photo and tag pairs with their confidences."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from phototagger.plugin_api import Bools, Floats, Ints


class Scored(NamedTuple):
    photos: Ints
    tags: Ints
    confidence: Floats

    def take(self, chosen: Ints | Bools | slice) -> "Scored":
        return Scored(self.photos[chosen], self.tags[chosen], self.confidence[chosen])

    def best_first(self) -> "Scored":
        return self.take(np.argsort(-self.confidence, kind="stable"))

    def first(self, count: int) -> "Scored":
        """So many from each run of one photo."""
        return self.take(places_in_runs(self.photos) < count)

    def keys(self) -> Ints:
        """One number for each pair."""
        return self.tags.astype(np.int64) << 32 | self.photos


NOTHING = Scored(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))


def joined(parts: Iterable[Scored]) -> Scored:
    columns = zip(NOTHING, *parts, strict=True)
    return Scored(*(np.concatenate(column, dtype=column[0].dtype) for column in columns))


def places_in_runs(labels: Ints) -> Ints:
    """0, 1, 2... along each run of equal labels."""
    places = np.arange(len(labels))
    return places - np.maximum.accumulate(np.where(np.diff(labels, prepend=-1) != 0, places, 0))
