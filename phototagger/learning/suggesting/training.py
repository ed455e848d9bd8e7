"""A training: in full, or of only what has changed."""

import time
import uuid
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from phototagger.learning.suggesting import fitting
from phototagger.learning.suggesting.audit import audit
from phototagger.learning.suggesting.fitting import portion
from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.profile import fit_profile
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import Scored, joined
from phototagger.learning.suggesting.situation import FAINTEST, Situation
from phototagger.learning.suggesting.trained import Trained
from phototagger.plugin_api import Floats, Tick

# A changed tag is scored again for so many photos from each shortlist, and for all that were likely.
REVISITED, LIKELY = 1000, 0.25


def needs_refit(now: Situation) -> bool:
    return not now.trained or set(now.trained.versions) != set(now.view.usable) or now.news.record().worn_out


def train_fully(now: Situation, tick: Tick) -> Trained:
    """`now` is the situation without any earlier training."""
    scene = now.scene
    predictor = fitting.fit_predictor(now.suggester, scene, portion(tick, 0, 0.6))

    def without(rest: Scene) -> Predictor:
        return fitting.refit(now.suggester, rest, predictor.calibration, lambda _: tick(0.6))

    honest = predictor.model is None or predictor.model.leaves_own_out
    doubts = audit(predictor, scene, refit=None if honest else without, tick=portion(tick, 0.6, 0.75))
    confident = now.sweep(predictor, np.flatnonzero(scene.scorable), portion(tick, 0.75, 1))
    versions = {name: now.view.versions[name] for name in scene.photos.blocks}
    profile = fit_profile(predictor, scene)
    return Trained(
        predictor,
        versions,
        now.news.record(),
        _by_tag(confident),
        doubts,
        *profile,
        uuid.uuid4().hex,
        time.time(),
    )


def train_on_news(now: Situation, sketch: Callable[[], Floats], tick: Tick) -> Trained:
    """The calibration stands. The back end counts the changed tags, and what they bear on is scored again."""
    assert now.trained is not None
    old, tags, scene = now.trained, now.news.tags, now.scene.changed(ids=now.news.ids(with_newcomers=True))
    predictor = old.predictor
    if tags.size and predictor.model:
        learning = portion(tick, 0, 0.4)
        predictor = fitting.update(now.suggester, predictor, scene, tags, learning) or fitting.refit(
            now.suggester, scene, predictor.calibration, learning, predictor.model
        )
    honest = predictor.model is None or predictor.model.leaves_own_out
    doubts = audit(predictor if honest else old.predictor, scene, now.audited, tick=portion(tick, 0.4, 0.5))
    confident = _revised(predictor, now, old.confident, sketch, portion(tick, 0.5, 1))
    return replace(
        old,
        predictor=predictor,
        record=now.news.record(),
        confident=_by_tag(confident),
        audit=doubts,
        learnt_at=time.time(),
    )


def _revised(
    predictor: Predictor, now: Situation, stored: Scored, sketch: Callable[[], Floats], tick: Tick
) -> Scored:
    tags = np.intersect1d(now.news.tags, now.offerable)
    tags = np.intersect1d(now.scene.tree.upwards[tags].indices, now.offerable)
    if 2 * REVISITED * len(tags) > np.count_nonzero(now.scene.scorable):
        return now.sweep(predictor, np.flatnonzero(now.scene.scorable), tick)
    touched = now.news.unscored | (np.diff(now.news.decisions.indptr) > 0)
    found = [stored.take(~touched[stored.photos] & ~np.isin(stored.tags, tags))]
    found.append(now.sweep(predictor, np.flatnonzero(touched), portion(tick, 0, 0.5)))
    for number, tag in enumerate(tags):
        before = now.stored_for(tag)
        rows = np.union1d(
            before.photos[before.confidence >= LIKELY], now.worth_rating(tag, None, REVISITED, sketch)
        )
        rows = np.union1d(rows, np.flatnonzero(now.scene.context.column(tag) >= LIKELY))
        span = portion(tick, 0.5 + number / len(tags) / 2, 0.5 + (number + 1) / len(tags) / 2)
        rated = predictor.rate(now.scene, rows[~touched[rows]], tag, now.family(tag), span)
        found += [
            rated.take(rated.confidence >= FAINTEST),
            before.take(~touched[before.photos] & ~np.isin(before.photos, rows)),
        ]
    return joined(found)


def _by_tag(found: Scored) -> Scored:
    return found.take(np.argsort(found.keys()))
