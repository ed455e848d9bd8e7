"""A shoot is a folder, split at long gaps in capture time."""

from functools import lru_cache

import numpy as np

from phototagger.catalog.mirror import PhotoColumns
from phototagger.plugin_api import Ints

LONG_GAP = 6 * 3600  # a night ends a shoot; lunch doesn't


@lru_cache(maxsize=1)
def number_shoots(photos: PhotoColumns) -> Ints:
    """Each photo's shoot, or -1. A folder's undated photos make one shoot. Numbers shift as photos come."""
    ids = np.flatnonzero(photos.alive)
    time = np.nan_to_num(photos.time[ids], nan=-1e18)
    order = np.lexsort((time, photos.folder[ids]))
    starts = (np.diff(photos.folder[ids][order]) != 0) | (np.diff(time[order]) > LONG_GAP)
    shoots = np.full(len(photos.alive), -1, np.int32)
    shoots[ids[order[:1]]] = 0
    shoots[ids[order[1:]]] = np.cumsum(starts)
    return shoots
