"""Photos that belong together: the frames of a burst, and the copies of a picture."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from phototagger.catalog.mirror import PhotoColumns
from phototagger.jobs import Task
from phototagger.learning.embedding import Embedding
from phototagger.learning.pairs import Pairs, close_pairs, products, split_by
from phototagger.learning.shoots import number_shoots
from phototagger.learning.view import View
from phototagger.plugin_api import Bools, Floats, Ints, no_tick

# Between fingerprints. Unrelated photos score about 0.
SAME_SCENE, SAME_PICTURE, SAME_THOUGH_LATER = 0.45, 0.7, 0.9
PAUSE, LONGEST_BURST = 10, 60  # seconds
LOOK_BACK = 3  # frames, so that a misfire or a second camera doesn't break a burst

_numbered = WeakKeyDictionary[Embedding, tuple[PhotoColumns, Ints]]()


class Duplicates(NamedTuple):
    photos: Ints
    exact: bool


def bursts(view: View, prints: Embedding, photos: Ints) -> Ints:
    """A number for each of the photos, which the frames of one burst share: the id of its first frame."""
    columns, numbers = _numbered.get(prints, (None, photos))
    if columns is not view.state.photos:
        _numbered[prints] = _, numbers = view.state.photos, _number_bursts(view.state.photos, prints)
    return numbers[photos]


def duplicates(view: View, prints: Embedding, allowed: Bools | None, task: Task) -> list[Duplicates]:
    """Each photo is in one group at most. The exact groups, whose pictures are all identical, come first."""
    columns = view.state.photos
    wanted = columns.alive & (columns.pixels != 0)
    photos = np.flatnonzero(wanted if allowed is None else wanted & allowed)
    _, firsts, which = np.unique(columns.pixels[photos], return_index=True, return_inverse=True)
    numbers, originals = np.arange(len(wanted)), np.sort(photos[firsts])

    def least(first: int, rest: Ints) -> Floats:
        # An export keeps its capture time, which the next frame of a burst doesn't.
        later = np.abs(columns.time[rest] - columns.time[first]) >= 1
        return np.where(later, SAME_THOUGH_LATER, SAME_PICTURE)

    tick = task.tick("Looking for duplicates")
    for chain in _chains(close_pairs(prints.rows, originals[prints.present[originals]], SAME_PICTURE, tick)):
        task.check()
        for group in _around_leaders(chain, prints.rows, least):
            numbers[group] = group[0]
    found = [
        Duplicates(group, bool((columns.pixels[group] == columns.pixels[group[0]]).all()))
        for group in _sharing(photos, numbers[photos[firsts][which]])
    ]
    return sorted(found, key=lambda group: not group.exact)


def _number_bursts(columns: PhotoColumns, prints: Embedding) -> Ints:
    numbers, dated = np.arange(len(columns.alive)), ~np.isnan(columns.time)
    for group in _timed_bursts(columns, prints.rows, np.flatnonzero(prints.present & dated)):
        numbers[group] = group[0]
    undated = np.flatnonzero(prints.present & ~dated)
    for chain in _chains(close_pairs(prints.rows, undated, SAME_PICTURE, no_tick, apart=columns.folder)):
        for group in _around_leaders(chain, prints.rows, lambda *_: SAME_PICTURE):
            numbers[group] = group[0]
    return numbers


def _timed_bursts(columns: PhotoColumns, rows: Floats, photos: Ints) -> Iterator[Ints]:
    times, shoots = columns.time, number_shoots(columns)
    photos = photos[np.lexsort((times[photos], shoots[photos]))]
    steps = range(1, LOOK_BACK + 1)
    pairs = np.concatenate([np.stack([photos[:-step], photos[step:]]) for step in steps], axis=1)
    pairs = pairs[:, (shoots[pairs[0]] == shoots[pairs[1]]) & (times[pairs[1]] - times[pairs[0]] <= PAUSE)]
    for chain in _chains(pairs[:, products(rows, pairs) >= SAME_SCENE]):
        chain = chain[np.argsort(times[chain], kind="stable")]
        minutes = (times[chain] - times[chain[0]]) // LONGEST_BURST
        for run in split_by(chain, minutes.astype(int)):
            yield from _around_leaders(run, rows, lambda *_: SAME_SCENE)


def _chains(pairs: Pairs) -> list[Ints]:
    """The photos that the pairs connect, directly or through others."""
    if not pairs.size:
        return []
    from scipy.sparse import coo_array, csgraph

    photos, places = np.unique(pairs, return_inverse=True)
    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(places)), shape=(len(photos), len(photos)))
    return _sharing(photos, csgraph.connected_components(graph, directed=False)[1])


def _around_leaders(
    chain: Ints, rows: Floats, least: Callable[[int, Ints], Floats | float]
) -> Iterator[Ints]:
    """Cut a chain into groups whose members all match their first, so that small steps can't add up."""
    while len(chain) > 1:
        first, rest = chain[0], chain[1:]
        joined = rows[rest] @ rows[first] >= least(first, rest)
        yield np.concatenate([chain[:1], rest[joined]])
        chain = rest[~joined]


def _sharing(photos: Ints, numbers: Ints) -> list[Ints]:
    """The groups of two or more photos that share a number."""
    shared = np.bincount(numbers)[numbers] > 1
    return split_by(photos[shared], numbers[shared])
