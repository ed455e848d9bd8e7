"""The keyword audit: how probable it is that a tag on a photo is right, judged without it."""

from collections.abc import Callable

import numpy as np

from phototagger.learning.suggesting.holdout import marked, shuffled_leaves
from phototagger.learning.suggesting.predictor import BATCH, Predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import NOTHING, Scored, joined
from phototagger.plugin_api import Floats, Ints, Tick, no_tick, slices

PARTS = 5  # of the pairs, hidden one after the other
FEWEST = 4  # examples, below which the model has no ground for doubt
HABIT = 0.2
SLIPS = 0.05  # the share of tags taken to be wrong before looking


def audit(
    predictor: Predictor,
    scene: Scene,
    done: Scored = NOTHING,
    refit: Callable[[Scene], Predictor] | None = None,
    tick: Tick = no_tick,
) -> Scored:
    """Every tag that no other implies, taking over what is `done`. `refit` trains without the hidden tags."""
    rows, tags, places = shuffled_leaves(scene, np.random.default_rng(scene.snapshot.seed))
    pairs = Scored(rows, tags, np.zeros(len(rows), np.float32))
    found = [done.take(np.isin(done.keys(), pairs.keys()))]
    due = predictor.knows(tags) & (scene.uses[tags] >= FEWEST) & ~np.isin(pairs.keys(), done.keys())
    for part in range(PARTS):
        asked = pairs.take(due & ((places + rows) % PARTS == part))
        if not asked.photos.size:
            continue
        hidden = scene.tree.with_ancestors(marked(asked.photos, asked.tags, scene))
        rest = scene.changed(tags=scene.photos.tags - scene.photos.tags.multiply(hidden))
        judge = refit(rest) if refit else predictor
        asked = asked.take(judge.knows(asked.tags))
        for batch in slices(len(asked.photos), BATCH):
            tick((part + batch.start / len(asked.photos)) / PARTS)
            photos, tags, _ = asked.take(batch)
            found.append(Scored(photos, tags, _right(judge.believe(rest, photos, tags), tags, scene)))
    return joined(found)


def _right(expected: Floats, tags: Ints, scene: Scene) -> Floats:
    """By Bayes' rule. A slip can be any keyword, and is a little more often a habitual one."""
    slip = scene.uses[tags] ** HABIT / np.sum(scene.uses**HABIT)
    right: Floats = (1 - SLIPS) * expected / ((1 - SLIPS) * expected + SLIPS * slip)
    return right
