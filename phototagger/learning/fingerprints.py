"""Telling the same picture, exported or lightly edited, from one that is merely similar.

Similar photos agree along the library's strongest directions, such as "blue above, green below". Copies
agree along the faint ones too, so a fingerprint weighs all directions alike.
"""

from collections.abc import Mapping

import numpy as np

from phototagger.learning.embedding import Embedding
from phototagger.plugin_api import (
    Block,
    Floats,
    Ints,
    Projection,
    Space,
    covered,
    nearest,
    principal_axes,
    sample,
    top_k,
)

WIDTH = 192
SUBJECT = 0.1  # beside the look's 1: different pictures of one subject agree on it too
DOUBT, ENOUGH_PHOTOS = 5, 200
CROWD = 8
LEAD, LEAST, SURE = 0.1, 0.4, 0.65
MOST_EXAMPLES = 32


def fit_fingerprints(blocks: Mapping[str, Block], count: int) -> Projection:
    weights = {name: SUBJECT for name, block in blocks.items() if block.aspect == "subject"}
    space, chosen = Space.fit(blocks, weights), sample(covered(blocks, count))
    rows = space.rows({name: block.take(chosen) for name, block in blocks.items()}, len(chosen))
    axes = principal_axes(rows, WIDTH)
    # A small library can't tell which directions are faint, so they all get some energy to start with.
    energies = np.sum((rows @ axes) ** 2, axis=0) + DOUBT * ENOUGH_PHOTOS / (ENOUGH_PHOTOS + len(rows))
    return Projection(space, axes / np.sqrt(energies))


def near_identical(prints: Embedding, like: Floats, unlike: Floats) -> Ints:
    """The photos that are nearly the same picture as one of `like`, nearest first.

    They match very closely, or clearly better than the crowd of next best matches does.
    """
    closeness = np.zeros(len(prints.rows), np.float32)
    for example in like[:MOST_EXAMPLES]:
        match = prints.rows @ example
        close = np.flatnonzero((match >= LEAST - LEAD) & prints.present)
        crowd = match[close[top_k(match[close], CROWD)[-1]]] if len(close) >= CROWD else 0
        close = close[match[close] >= np.clip(crowd + LEAD, LEAST, SURE)]
        closeness[close] = np.maximum(closeness[close], match[close])
    found = np.flatnonzero(closeness)
    if len(unlike):
        found = found[closeness[found] > nearest(prints.rows[found], unlike, 1)[1][:, 0]]
    return found[np.argsort(-closeness[found], kind="stable")]
