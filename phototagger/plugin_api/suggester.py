"""The contract for learning which tags fit which photos."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from phototagger.plugin_api.base import Arrays, Bools, Floats, Ints, Tick, no_tick
from phototagger.plugin_api.snapshot import Origin, Photos, Snapshot


def keyworded(photos: Photos) -> Bools:
    """The photos that someone looked at to choose tags, so that a missing tag is a weak "no".

    A tag accepted on a review page, or typed in passing, says next to nothing about the others.
    """
    chosen = np.zeros(len(photos), bool)
    pairs = photos.tags.tocoo()
    chosen[pairs.row[np.isin(pairs.data, (Origin.FILE, Origin.TYPED))]] = True
    return chosen


class Opinion(NamedTuple):
    scores: Floats
    """As from `SuggesterModel.score`."""
    evidence: Callable[[Ints, Ints], Floats]
    """Takes the rows and columns of the scores worth a closer look, and returns a row of signals for each."""


class SuggesterModel(ABC):
    """What a suggester has learnt. It never changes, and is used from several threads at once.

    The host looks after the keyword tree, context, calibration, and tags that have no example yet.
    """

    leaves_own_out: ClassVar[bool] = False
    """True if a photo that was trained on, known by its id, is scored as if it hadn't been.

    Otherwise the host refits without the photos that it audits.
    """

    @abstractmethod
    def score(self, photos: Photos, tags: Ints) -> Floats:
        """(photos, tags): roughly how probable each tag is, from 0 to 1.

        The photos come a few hundred at a time, are present in every block that the model was fitted on,
        and may be new to it. The tags are columns of the snapshot that it last saw.
        """

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that `Suggester.restore` needs. Numbers must be finite."""

    def judge(self, photos: Photos, tags: Ints) -> Opinion:
        """Optional: the scores with the signals behind them, which the host weighs on held-out tags."""
        return Opinion(self.score(photos, tags), lambda rows, _: np.empty((len(rows), 0), np.float32))

    def explain(self, photo: Photos, examples: Photos) -> Floats | None:
        """Optional: how far each example of a tag speaks for the one photo. The default is likeness."""
        return None


class Suggester(ABC):
    """Subclass this as a dataclass: its fields, all with defaults, are the parameters that users can set."""

    @abstractmethod
    def fit(
        self, snapshot: Snapshot, tick: Tick = no_tick, previous: SuggesterModel | None = None
    ) -> SuggesterModel:
        """Learn from the snapshot. Some photo has a tag, and all with decisions are present in every block.

        `previous`, if given, was fitted on the same features a few decisions ago: a starting point.
        """

    @abstractmethod
    def restore(self, arrays: Arrays) -> SuggesterModel:
        """The model that gave these arrays."""

    def update(
        self, model: SuggesterModel, snapshot: Snapshot, tags: Ints, tick: Tick = no_tick
    ) -> SuggesterModel | None:
        """Optional: a model that also counts the newest decisions on `tags`, within milliseconds a tag.

        The snapshot is the whole library, and may have gained photos and tags. The host's default is to
        fit on a small sample that holds those decisions.
        """
        return None
