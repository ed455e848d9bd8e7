"""Hiding tags from a back end, in the ways that tags are really missing, to see how often it is right."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting.calibration import Cases
from phototagger.learning.suggesting.predictor import Look, batches
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import places_in_runs
from phototagger.plugin_api import Bools, Ints, Origin, SuggesterModel, sample

PARTS = 6
ENOUGH = 2000  # photos to hide wholly, over all rounds
MANY_SHOOTS = 12
WRONG_TAGS = 24  # kept for each photo, on average
STRANGERS = 30
PLAUSIBLE = 0.5  # an untagged photo lacks the tags that score lower, and counts as a cautious guess above


class Round(NamedTuple):
    scene: Scene
    """With the tags hidden."""
    rows: Ints
    """The photos to ask about."""


def rounds(scene: Scene) -> list[Round]:
    """Each hides all tags of some photos, a third of the tags of others, and all but one of a few more."""
    chance = np.random.default_rng(scene.snapshot.seed)
    decided = np.diff(scene.decisions.indptr) > 0
    count = int(np.clip(np.ceil(ENOUGH * PARTS / max(1, decided.sum())), 1, PARTS))
    parts = max(PARTS, int(decided.sum()) // (2 * ENOUGH))
    own, whole = chance.permutation(len(decided)) % parts, _whole_parts(scene, decided, parts, chance)
    strangers = _strangers(scene, decided)
    several = scene.keyworded & (np.diff(scene.leaves.indptr) > 1)
    found = []
    for part in range(count):
        hidden = decided & (whole == part)
        thinned = several & ~hidden & (own == part)
        rest = _thin(scene.only(~hidden), thinned, thinned & (chance.random(len(own)) < 0.2), chance)
        rows = np.union1d(np.flatnonzero(hidden | thinned), strangers[part::count])
        if rest.photos.tags.nnz and rows.size:
            found.append(Round(rest, rows))
    return found


def cases(model: SuggesterModel, truth: Scene, held: Round) -> Iterator[Cases]:
    """Every hidden tag and rejection, and a weighted sample of the wrong tags that favours the tempting."""
    chance = np.random.default_rng(truth.snapshot.seed)
    tags = np.flatnonzero(held.scene.uses)
    # The untagged photos that review pages call for bear only on tags that those pages alone have taught.
    strangers = len(_strangers(truth, np.diff(truth.decisions.indptr) > 0))
    in_keyworded = truth.only(truth.keyworded).uses[tags]
    picked = np.maximum(1 / (1 + in_keyworded), STRANGERS / max(STRANGERS, strangers))
    for part in batches(len(held.rows), len(tags)):
        rows = held.rows[part]
        look = Look(model, held.scene, rows, tags)
        answers = truth.decisions[rows][:, tags].toarray()
        temptation = np.abs(look.rough) + 2 * held.scene.uses[tags] / held.scene.uses.sum() + 1 / len(tags)
        odds = (WRONG_TAGS * temptation / temptation.sum(axis=1, keepdims=True)).clip(max=1)
        odds[~truth.keyworded[rows] & answers.any(axis=1)] = 0  # a review page answers one question only
        odds[answers != 0] = 1
        odds[held.scene.settled[rows][:, tags].nonzero()] = 0
        places, columns = pairs = np.nonzero(chance.random(odds.shape, np.float32) < odds)
        if places.size:
            rough, unknown = look.rough[pairs], ~answers.any(axis=1)[places]
            right = np.where(unknown, rough.clip(max=1) ** 2 * (rough > PLAUSIBLE), answers[pairs] > 0)
            weights = np.where(unknown, picked[columns], 1) / odds[pairs]
            yield Cases(rough, look.signals(places, columns), right, weights.astype(np.float32))


def shuffled_leaves(scene: Scene, chance: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """The photo and tag of each leaf, and its place in a random order of that photo's leaves."""
    rows, tags = scene.leaves.nonzero()
    order = np.lexsort((chance.random(len(rows)), rows))
    return rows[order], tags[order], places_in_runs(rows[order])


def marked(rows: Ints, tags: Ints, scene: Scene) -> csr_array:
    return csr_array((np.ones(len(rows), bool), (rows, tags)), shape=scene.photos.tags.shape)


def _strangers(scene: Scene, decided: Bools) -> Ints:
    """Untagged photos to stand for the rest of the world, as the tagged ones may all be of dogs.

    Review pages pick out the dogs on purpose, so they call for more. In a handful of photos, a few tagged
    ones are a fair sample.
    """
    untagged, reviewed = scene.scorable & ~decided, int(np.count_nonzero(decided & ~scene.keyworded))
    count = min(STRANGERS, int(untagged.sum()) // 25) + min(reviewed, ENOUGH, int(untagged.sum()) // 4)
    return sample(untagged, count, scene.snapshot.seed)


def _whole_parts(scene: Scene, decided: Bools, parts: int, chance: np.random.Generator) -> Ints:
    """The round in which each photo is hidden. With many shoots, half of them go as a whole."""
    by_photo = np.zeros(len(decided), int)
    by_photo[decided] = chance.permutation(np.count_nonzero(decided)) % parts
    shoots = scene.groupings[0].group
    if len(np.unique(shoots[decided])) < MANY_SHOOTS:
        return by_photo
    lot = chance.permutation(shoots.max() + 1)[shoots] % (2 * parts)
    return np.where((lot < parts) & (shoots > 0), lot, by_photo)


def _thin(scene: Scene, thinned: Bools, reviewed: Bools, chance: np.random.Generator) -> Scene:
    """The `reviewed` ones keep a single tag, as if it came from a review page."""
    rows, tags, places = shuffled_leaves(scene, chance)
    lost = np.where(
        reviewed[rows], places > 0, places < np.maximum(1, np.diff(scene.leaves.indptr)[rows] // 3)
    )
    kept = ~(thinned[rows] & lost)
    left = csr_array(
        scene.photos.tags.multiply(scene.tree.with_ancestors(marked(rows[kept], tags[kept], scene)))
    )
    left.data[np.repeat(reviewed, np.diff(left.indptr))] = Origin.ACCEPTED
    return scene.changed(tags=left)
