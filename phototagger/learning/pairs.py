"""Finding the very close pairs among many rows without comparing each with each."""

from collections.abc import Iterator

import numpy as np

from phototagger.plugin_api import Floats, Ints, Tick, nearest, sample, slices, unit

Pairs = Ints
"""(2, pairs) of photo ids."""

FEW = 2000  # rows that are quickest compared each with each
COARSE = 32  # the leading columns, on which copies agree best
PROBES = 5
PARTNERS = 4  # for each row and cell: enough to connect a group of any size


def close_pairs(rows: Floats, photos: Ints, least: float, tick: Tick, apart: Ints | None = None) -> Pairs:
    """Pairs of the photos whose rows have a product of `least` or more; among many, a few may be missed.

    Photos with different numbers in `apart` are never paired.
    """
    found = [np.zeros((2, 0), np.intp)]
    for lot in [photos] if apart is None else split_by(photos, apart[photos]):
        for seekers, members in _cells(rows, lot, tick):
            places, closeness = nearest(rows[seekers], rows[members], PARTNERS + 1)
            seeker, rank = np.nonzero(closeness >= least)
            found.append(np.stack([seekers[seeker], members[places[seeker, rank]]]))
    pairs = np.concatenate(found, axis=1)
    return pairs[:, pairs[0] != pairs[1]]


def products(rows: Floats, pairs: Pairs) -> Floats:
    result = np.empty(pairs.shape[1], np.float32)
    for part in slices(len(result)):
        result[part] = np.vecdot(rows[pairs[0, part]], rows[pairs[1, part]])
    return result


def _cells(rows: Floats, photos: Ints, tick: Tick) -> Iterator[tuple[Ints, Ints]]:
    """Each photo is a member of the cell of its nearest landmark, and seeks in those of the nearest few."""
    if len(photos) <= FEW:
        if len(photos) > 1:
            yield photos, photos
        return
    coarse = unit(rows[photos, :COARSE])
    landmarks = coarse[sample(np.ones(len(photos), bool), int(3 * len(photos) ** 0.5))]
    cells, _ = nearest(coarse, landmarks, PROBES, tick=lambda share: tick(share / 3))
    seeking = split_by(np.arange(cells.size), cells.ravel())
    for done, places in enumerate(seeking):
        tick((1 + 2 * done / len(seeking)) / 3)
        seekers, probe = np.divmod(places, PROBES)
        yield photos[seekers], photos[seekers[probe == 0]]


def split_by(items: Ints, numbers: Ints) -> list[Ints]:
    """The items that share each number, in their own order."""
    order = np.argsort(numbers, kind="stable")
    return np.split(items[order], np.flatnonzero(np.diff(numbers[order])) + 1) if len(items) else []
