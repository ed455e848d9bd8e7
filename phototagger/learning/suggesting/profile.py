"""A photo's predicted tags in a few numbers, for the similarity back end."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.plugin_api import Block, Bools, Floats, Ints, Photos, principal_axes, sample

WIDTH = 96
TAGS = 512  # the commonest; the others are seldom shared by two photos
EACH = 16


def fit_profile(predictor: Predictor, scene: Scene) -> tuple[Ints, Floats]:
    """The tags that count, and axes that keep the dot products of their probabilities."""
    tags = np.intersect1d(np.argsort(-scene.uses, kind="stable")[:TAGS], predictor.taught)
    photos = scene.photos.take(sample(scene.scorable, 2048, scene.snapshot.seed))
    return tags, principal_axes(_predicted(predictor, scene, photos, tags)[0].toarray(), WIDTH)


def profile(predictor: Predictor, scene: Scene, photos: Photos, tags: Ints, axes: Floats) -> Block:
    if not scene.photos.blocks.keys() <= photos.blocks.keys():
        return Block(
            np.zeros((len(photos), axes.shape[1]), np.float32), np.zeros(len(photos), bool), "subject"
        )
    predicted, present = _predicted(predictor, scene, photos, tags)
    return Block(predicted @ axes, present, "subject")


def _predicted(predictor: Predictor, scene: Scene, photos: Photos, tags: Ints) -> tuple[csr_array, Bools]:
    """From the pictures alone: a tagged photo must be no better known than a new one."""
    nothing = csr_array((len(photos), len(scene.uses)), dtype=np.int8)
    blocks = {name: photos.blocks[name] for name in scene.photos.blocks}
    bare = Scene.of(
        replace(scene.snapshot, photos=replace(photos, blocks=blocks, tags=nothing, rejections=nothing))
    )
    found = predictor.suggest(bare, np.arange(len(photos)), tags, EACH)
    cells = found.photos, np.searchsorted(tags, found.tags)
    return csr_array((found.confidence, cells), shape=(len(photos), len(tags))), bare.scorable
