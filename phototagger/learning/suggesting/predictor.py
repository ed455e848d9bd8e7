"""A back end's model with the host's part around it: from photos to probable tags."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting.calibration import SUREST, Calibration
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import Scored, joined
from phototagger.plugin_api import Bools, Floats, Ints, PluginError, SuggesterModel, Tick, no_tick, slices

BATCH, CELLS = 512, 1 << 21  # photos, and scores, to hold at once
SHORTLIST = 24  # tags a photo that are weighed beyond those asked for
CHILDREN = 3  # of a tag, that are weighed along with it
# Calibration hides tags on purpose, but someone who keyworded a photo has usually left out fewer.
LEFT_OUT = 0.5  # times the odds


def batches(photos: int, tags: int, tick: Tick = no_tick) -> Iterator[slice]:
    return slices(photos if tags else 0, min(BATCH, 1 + CELLS // (1 + tags)), tick)


class Look:
    """The model's opinion of some photos, with their context counted in."""

    def __init__(self, model: SuggesterModel, scene: Scene, rows: Ints, tags: Ints) -> None:
        self._scene, self._rows, self._tags = scene, rows, tags
        scores, self._evidence = model.judge(scene.photos.take(rows), tags)
        scores = checked(scores, (len(rows), len(tags)))
        self.rough = scores + scene.context.prior(rows, tags) * (1 - scores).clip(0.05)

    def probability(self, calibration: Calibration, places: Ints, columns: Ints) -> Floats:
        calibrated = calibration.probability(self.rough[places, columns], self.signals(places, columns))
        floor = self._scene.context.floor(self._rows[places], self._tags[columns])
        return np.maximum(calibrated, floor + calibrated / 4)

    def signals(self, places: Ints, columns: Ints) -> Floats:
        scene, rows = self._scene, self._rows[places]
        evidence = np.asarray(self._evidence(places, columns))
        evidence = checked(evidence, (len(places), *evidence.shape[-1:]))
        held = scene.leaves.indptr[rows + 1] - scene.leaves.indptr[rows]
        parts = [
            evidence,
            scene.context.evidence(rows, self._tags[columns]),
            np.log1p(held),
            scene.keyworded[rows],
        ]
        return np.column_stack(parts).astype(np.float32)


@dataclass(frozen=True)
class Predictor:
    model: SuggesterModel | None
    """None if there was nothing to learn from. Names may still speak."""
    taught: Ints
    """The tags of which the model has seen examples."""
    calibration: Calibration
    gains: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    """By tag, as far as it goes: what a young tag's odds are multiplied by; 0 for the others."""

    def knows(self, tags: Ints) -> Bools:
        return np.isin(tags, self.taught)

    def suggest(
        self, scene: Scene, rows: Ints, tags: Ints, top: int, tick: Tick = no_tick, only: int | None = None
    ) -> Scored:
        """Each photo's best `top` of `tags`, grouped in the order of `rows`, which don't repeat."""
        rows = rows[scene.scorable[rows]]
        speaking = tags[self.knows(tags) | scene.naming.named[tags]]
        tags = np.intersect1d(tags, scene.tree.upwards[speaking].indices)
        found = []
        for part in batches(len(rows), len(tags), tick):
            places, columns, confidence = self._weigh(
                scene, rows[part], tags, top + SHORTLIST if only is None else CHILDREN
            )
            order = np.lexsort((-scene.tree.depth[tags[columns]], -confidence, places))
            order = order if only is None else order[tags[columns[order]] == only]
            found.append(Scored(rows[part][places], tags[columns], confidence).take(order).first(top))
        return joined(found)

    def rate(self, scene: Scene, rows: Ints, tag: int, family: Ints, tick: Tick = no_tick) -> Scored:
        """One tag for each photo that may be offered it. `family` holds it and the children that count."""
        return self.suggest(scene, rows, family, 1, tick, only=tag)

    def believe(self, scene: Scene, rows: Ints, tags: Ints) -> Floats:
        """The probability of each pair, whatever the tree says. The model must know the tags."""
        assert self.model is not None
        asked, columns = np.unique(tags, return_inverse=True)
        return Look(self.model, scene, rows, asked).probability(
            self.calibration, np.arange(len(rows)), columns
        )

    def _weigh(self, scene: Scene, rows: Ints, tags: Ints, keep: int) -> tuple[Ints, Ints, Floats]:
        """Calibration is too slow for every pair, so it gets each photo's `keep` best by rough score."""
        known = self.knows(tags)
        named = ~known & scene.naming.named[tags]
        rough = np.zeros((len(rows), len(tags)), np.float32)
        if named.any():
            rough[:, named] = scene.naming.confidence(rows, tags[named])
        look = Look(self.model, scene, rows, tags[known]) if self.model and known.any() else None
        if look:
            rough[:, known] = look.rough
        rough[scene.settled[rows][:, tags].nonzero()] = -np.inf
        best = np.argpartition(rough, -min(keep, len(tags)))[:, -keep:]
        pairs = np.repeat(np.arange(len(rows)), best.shape[1]), best.ravel()
        upwards = scene.tree.upwards[tags][:, tags]
        offered = rough[pairs] > -np.inf
        places, columns = (csr_array((offered, pairs), shape=rough.shape) @ upwards).nonzero()
        offered = rough[places, columns] > -np.inf
        places, columns = places[offered], columns[offered]
        confidence = rough[places, columns]
        if look and (learnt := known[columns]).any():
            found = look.probability(
                self.calibration, places[learnt], (np.cumsum(known) - 1)[columns[learnt]]
            )
            gains = np.append(self.gains, 0).take(tags[columns[learnt]], mode="clip")
            odds = np.where(gains > 0, gains, np.where(scene.keyworded[rows[places[learnt]]], LEFT_OUT, 1))
            confidence[learnt] = odds * found / (1 + (odds - 1) * found / SUREST)
        # A parent is at least as probable as its child.
        child, parent = upwards[columns].nonzero()
        rough[places, columns] = confidence
        np.maximum.at(rough, (places[child], parent), confidence[child])
        return places, columns, rough[places, columns]


def checked(numbers: Floats, shape: tuple[int, ...]) -> Floats:
    numbers = np.asarray(numbers, np.float32)
    if numbers.shape != shape:
        raise PluginError(f"It gave scores of shape {numbers.shape} where {shape} was due.")
    if not np.isfinite(numbers).all():
        raise PluginError("It gave scores that aren't finite.")
    return numbers
