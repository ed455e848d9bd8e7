"""Why this suggestion: the photos with a tag that most support it for another photo."""

import numpy as np

from phototagger.learning.suggesting.predictor import checked
from phototagger.learning.suggesting.scene import Scene
from phototagger.plugin_api import Floats, Ints, Space, SuggesterModel, slices, top_k


def support(
    model: SuggesterModel | None, scene: Scene, photo: int, tag: int, top: int
) -> tuple[Ints, Floats]:
    """An example counts for its likeness and, if context speaks for the tag, for sharing the occasion."""
    rows, own = np.setdiff1d(scene.decided(tag)[0], [photo]), np.array([photo])
    if not (rows.size and scene.scorable[photo]):
        return rows[:0], np.zeros(0, np.float32)
    query, weights, space = scene.photos.take(own), np.empty(len(rows), np.float32), None
    for part in slices(len(rows)):
        examples = scene.photos.take(rows[part])
        likeness = model.explain(query, examples) if model else None
        if likeness is None:
            space = space or Space.fit(scene.photos.blocks)
            likeness = space.rows(examples.blocks, len(examples)) @ space.rows(query.blocks, 1)[0]
        weights[part] = checked(likeness, (len(examples),)).clip(0, 1)
    weights += scene.context.through(photo, tag, rows) * (1 - weights)
    best = top_k(weights, top)
    return rows[best], weights[best]
