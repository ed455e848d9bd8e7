"""Keywords that are younger than the rest of the library's keywording.

Someone who starts a keyword on five photos hasn't turned it down for all that they keyworded before.
The back end can't know that: it ranks such a tag well but finds it improbable, even for its own examples.
So its odds are raised until those examples, each left out, look likely (after Elkan and Noto, 2008).
"""

from dataclasses import replace

import numpy as np

from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.plugin_api import Ints, Origin, Tick, no_tick, slices

EXAMPLES = 24  # a tag
LIKELY, MOST = 0.7, 10.0


def young_tags(scene: Scene) -> Ints:
    """In a library that came keyworded, the tags that came in no file."""
    pairs = scene.photos.tags.tocoo()
    from_file = pairs.data == Origin.FILE
    if 2 * len(np.unique(pairs.row[from_file])) <= np.count_nonzero(scene.keyworded):
        return np.zeros(0, int)
    return np.setdiff1d(pairs.col, pairs.col[from_file])


def encouraged(predictor: Predictor, scene: Scene, tags: Ints, tick: Tick = no_tick) -> Predictor:
    """With the `gains` of these young tags measured afresh."""
    tags = tags[predictor.knows(tags)]
    if not (tags.size and predictor.model and predictor.model.leaves_own_out):
        return predictor
    examples = [yes[:: 1 + len(yes) // EXAMPLES] for yes, _ in map(scene.decided, tags)]
    rows, places = np.concatenate(examples), np.repeat(np.arange(len(tags)), list(map(len, examples)))
    chosen = np.ones(len(scene.photos), bool)
    chosen[rows] = False
    rest = scene.only(chosen)
    beliefs = np.concatenate(
        [predictor.believe(rest, rows[part], tags[places[part]]) for part in slices(len(rows), 512, tick)]
    )
    typical = np.bincount(places, beliefs) / np.bincount(places)
    gains = np.zeros(len(scene.uses), np.float32)
    gains[: len(predictor.gains)] = predictor.gains
    gains[tags] = np.clip(LIKELY / (1 - LIKELY) * (1 - typical) / (typical + 1e-6), 1, MOST)
    return replace(predictor, gains=gains)
