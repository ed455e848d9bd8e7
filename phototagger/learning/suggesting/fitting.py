"""Fitting a predictor: thoroughly, by a quick update, or as a stopgap on a sample."""

from dataclasses import replace

import numpy as np

from phototagger.learning.suggesting import holdout
from phototagger.learning.suggesting.calibration import Calibration, Cases
from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.youth import encouraged, young_tags
from phototagger.plugin_api import Ints, Suggester, SuggesterModel, Tick, no_tick, sample

SAMPLE = 300  # photos of each kind in a stopgap: a tag's examples, its rejections, and others
NAMES_ALONE = Predictor(None, np.zeros(0, int), Calibration.none())


def portion(tick: Tick, start: float, end: float) -> Tick:
    return lambda share: tick(start + share * (end - start))


def fit_predictor(suggester: Suggester, scene: Scene, tick: Tick = no_tick) -> Predictor:
    """Calibrated on tags that were hidden from earlier fits."""
    calibration = _calibrate(suggester, scene, portion(tick, 0, 0.75))
    predictor = refit(suggester, scene, calibration, portion(tick, 0.75, 1))
    return encouraged(predictor, scene, young_tags(scene), lambda _: tick(1))


def _calibrate(suggester: Suggester, scene: Scene, tick: Tick) -> Calibration:
    rounds = holdout.rounds(scene)
    step, cases = 0.9 / max(1, len(rounds)), []
    for number, held in enumerate(rounds):
        model = suggester.fit(held.scene.snapshot, portion(tick, number * step, (number + 1) * step))
        for found in holdout.cases(model, scene, held):
            tick((number + 1) * step)
            cases.append(found)
        del model  # or two are in memory at once
    if not cases:
        return Calibration.none()
    together = Cases(*(np.concatenate(column) for column in zip(*cases, strict=True)))
    return Calibration.fit(together, scene.snapshot.seed, portion(tick, 0.9, 1))


def refit(
    suggester: Suggester,
    scene: Scene,
    calibration: Calibration,
    tick: Tick = no_tick,
    previous: SuggesterModel | None = None,
) -> Predictor:
    model = suggester.fit(scene.snapshot, tick, previous) if scene.photos.tags.nnz else None
    return Predictor(model, np.flatnonzero(scene.uses), calibration)


def update(
    suggester: Suggester, old: Predictor, scene: Scene, tags: Ints, tick: Tick = no_tick
) -> Predictor | None:
    """With the newest decisions on `tags` counted, if the back end can do that."""
    model = old.model and suggester.update(old.model, scene.snapshot, tags, tick)
    if not model:
        return None
    taught = np.union1d(old.taught, tags)
    updated = replace(old, model=model, taught=taught[scene.uses[taught] > 0])
    young = ~old.knows(tags) | np.isin(tags, np.flatnonzero(old.gains))
    return encouraged(updated, scene, tags[young & (scene.uses[tags] > 0)])


def stopgap(suggester: Suggester, scene: Scene, tag: int | None = None) -> Predictor:
    """Fitted in a moment and uncalibrated, on a sample that holds the decisions on `tag`."""
    chosen = np.zeros(len(scene.photos), bool)
    chosen[sample(np.diff(scene.decisions.indptr) > 0, 2 * SAMPLE)] = True
    for rows in () if tag is None else scene.decided(tag):
        chosen[np.random.default_rng(0).permutation(rows)[:SAMPLE]] = True
    return refit(suggester, scene.only(chosen), Calibration.none())
