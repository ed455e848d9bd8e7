"""The few photos of a large library that are worth scoring exactly for one tag."""

import numpy as np

from phototagger.learning.embedding import Embedding
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.view import View
from phototagger.plugin_api import Bools, Floats, Ints, Projection, Tick, no_tick, top_k

SMALL = 5120  # photos: up to here, all are scored
WIDTH = 96
EXAMPLES = 512
NAMED = 10  # examples, below which the name is worth a pass over the library


def fit_sketch(view: View, tick: Tick = no_tick) -> Embedding:
    """A narrow row for each photo, in which the mean of a tag's examples makes a fair linear classifier."""
    photos = view.snapshot().photos
    plain = Projection.plain(photos.blocks, len(photos), WIDTH)
    fading = np.arange(4, plain.axes.shape[1] + 4, dtype=np.float32) ** 0.3  # spectra fall by a power law
    versions = {name: view.versions[name] for name in photos.blocks}
    return Embedding(Projection(plain.space, plain.axes * fading), versions, len(photos)).updated(
        view, tick=tick
    )


def shortlist(scene: Scene, sketch: Floats, tag: int, open_: Bools, size: int) -> Ints:
    """Up to `size` of the open photos from each source: looks, context and the name."""
    found = [np.zeros(0, int)]
    closed = np.where(open_, np.float32(0), np.float32(-np.inf))
    yes, no = (sketch[rows[:: 1 + len(rows) // EXAMPLES]] for rows in scene.decided(tag))
    if len(yes):
        looks = sketch @ (yes.mean(axis=0) - no.sum(axis=0) / (2 * len(no) + 10)) + closed
        found.append(top_k(looks, size))
        if (context := scene.context.column(tag)).any():
            found.append(top_k(looks + context, size))
    if len(yes) < NAMED and scene.naming.named[tag]:
        found.append(top_k(scene.naming.match(scene.naming.pictures, np.array([tag]))[:, 0] + closed, size))
    rows: Ints = np.unique(np.concatenate(found))
    return rows[open_[rows]]
