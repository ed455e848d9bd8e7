"""The edges and texture of a square picture's lightness."""

from functools import cache

import numpy as np
import pywt
from skimage.feature import canny

from phototagger.plugin_api import Floats

DIRECTIONS = 72
LEVELS = 3
# Added to divisors, so that the noise in a blank picture isn't blown up into a pattern.
FEW_EDGES, FAINT_DETAIL = 0.01, 0.002


def edge_directions(lightness: Floats) -> Floats:
    """How the Canny edges divide among steps of five degrees, then the share of the pixels on no edge."""
    rows, columns = np.nonzero(canny(lightness, mode="nearest"))  # never on the border
    offsets = np.array([-1, 0, 1])
    side = len(lightness)
    around = lightness.take((rows * side + columns)[:, None] + np.add.outer(offsets * side, offsets).ravel())
    scharr = np.outer(offsets, (3, 10, 3))
    angles = np.arctan2(around @ scharr.ravel(), around @ scharr.T.ravel())
    # Rounding puts level and upright edges, the commonest, in the middle of a bin.
    bins = np.rint(angles * (DIRECTIONS / (2 * np.pi))).astype(np.intp) % DIRECTIONS
    shares = np.bincount(bins, minlength=DIRECTIONS) / lightness.size
    return np.append(shares / (shares.sum() + FEW_EDGES), 1 - shares.sum())


def wavelet_texture(lightness: Floats) -> Floats:
    """Mean and deviation of the magnitudes in each of the 8 x 8 bands of a wavelet packet.

    The means are relative to the detail in all bands: the deviations already tell the contrast.
    """
    side, bands = len(lightness), 2**LEVELS
    packet = _packet_matrix(side)
    magnitudes = np.abs(packet @ lightness @ packet.T)
    by_band = magnitudes.reshape(bands, side // bands, bands, -1).swapaxes(1, 2).reshape(bands**2, -1)
    means = by_band.mean(axis=1)
    return np.concatenate([means / (means[1:].mean() + FAINT_DETAIL), by_band.std(axis=1)])


@cache
def _packet_matrix(side: int) -> Floats:
    """The transform along one axis. Two products with it are much quicker than filtering each band."""
    packet = pywt.WaveletPacket(np.eye(side, dtype=np.float32), "db2", mode="periodization", axis=0)
    return np.concatenate([band.data for band in packet.get_level(LEVELS, order="freq")])
