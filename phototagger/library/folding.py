"""Turns a ranking into photos and, if asked, folds each burst into its best photo."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phototagger.errors import BadInput
from phototagger.learning import groups
from phototagger.learning.view import View
from phototagger.library.parts import Parts
from phototagger.plugin_api import Bools, Floats, Ints
from phototagger.values import Photo


class Tile(NamedTuple):
    photo: Photo
    score: float
    burst: tuple[Photo, ...] = ()


def check_top(top: int) -> None:
    if top < 0:
        raise BadInput(f"The number of results can't be negative ({top}).")


def tiles(
    parts: Parts,
    view: View,
    rank: Callable[[int], tuple[Ints, Floats]],
    top: int,
    fold_among: Bools | None = None,
) -> list[Tile]:
    """`rank` gives the best so many. A burst is made up of photos in `fold_among`, ranked or not."""
    check_top(top)
    top = min(top, len(view.state.photos.alive))
    if fold_among is None or not view.usable:
        ids, scores = rank(top)
        return list(map(Tile, parts.loader.load(ids), scores.tolist()))

    prints, among = parts.engines().likeness.fingerprints(view), np.flatnonzero(fold_among)
    burst = np.full(len(fold_among), -1)
    burst[among] = groups.bursts(view, prints, among)
    depth = 2 * top
    while True:
        ids, scores = rank(depth)
        firsts = np.sort(np.unique(burst[ids], return_index=True)[1])[:top]
        if len(firsts) == top or len(ids) < depth:
            break
        depth *= 4
    members = among[np.isin(burst[among], burst[ids[firsts]])]
    return [
        Tile(
            photo,
            float(score),
            tuple(parts.loader.load(members[(burst[members] == burst[photo.id]) & (members != photo.id)])),
        )
        for photo, score in zip(parts.loader.load(ids[firsts]), scores[firsts], strict=True)
    ]
