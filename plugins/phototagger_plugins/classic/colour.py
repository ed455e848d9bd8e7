"""Which colours a square picture has, how they clump, and where they lie."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from skimage.color import rgb2hsv, rgb2lab

from phototagger.plugin_api import Floats, Ints

BITS = 6  # kept of each channel, so that the tables are built at once and stay in the CPU's cache
LAB_BINS, HSV_BINS = 64, 36
DISTANCES = (1, 3, 5, 7)
GRID = 5


def convert(rgb: NDArray[np.uint8]) -> tuple[Floats, Ints, Ints]:
    """Lab / 100 as (3, side, side), and each pixel's Lab bin and HSV bin."""
    red, green, blue = np.ascontiguousarray(rgb.transpose(2, 0, 1) >> (8 - BITS), np.int32)
    codes = (red << 2 * BITS | green << BITS | blue).astype(np.intp)
    lab, lab_bins, hsv_bins = _tables()
    return lab.take(codes, axis=1), lab_bins.take(codes), hsv_bins.take(codes)


def histogram(lab_bins: Ints) -> Floats:
    """The share of the pixels in each of 4 x 4 x 4 Lab bins; rooted, so that a sky doesn't drown a bird."""
    return np.sqrt(np.bincount(lab_bins.ravel(), minlength=LAB_BINS) / lab_bins.size)


def correlogram(hsv_bins: Ints) -> Floats:
    """For each distance and colour, the chance that a pixel that far from one of that colour has it too."""
    rim, side = max(DISTANCES), len(hsv_bins)

    def shifted(down: int, right: int) -> Ints:
        return hsv_bins[rim + down : side - rim + down, rim + right : side - rim + right]

    centre, chances = shifted(0, 0), []
    for step in DISTANCES:
        around = [(down, right) for down in (-step, 0, step) for right in (-step, 0, step) if down or right]
        alike = (np.stack([shifted(*offset) for offset in around]) == centre).sum(axis=0, dtype=np.uint8)
        chances.append(np.bincount(centre.ravel(), alike.ravel(), HSV_BINS) / len(around))
    pixels = np.bincount(centre.ravel(), minlength=HSV_BINS)
    return np.ravel(chances / np.maximum(pixels, 1))


def moments(lab: Floats) -> Floats:
    """Mean, deviation and skew (the third moment's cube root) of each channel in each cell of the grid."""
    cell = lab.shape[1] // GRID
    cells = lab.reshape(3, GRID, cell, GRID, cell).swapaxes(2, 3).reshape(-1, cell * cell)
    mean = cells.mean(axis=1)
    offsets = cells - mean[:, None]
    second, third = np.vecdot(offsets, offsets), np.vecdot(offsets * offsets, offsets)
    return np.concatenate([mean, np.sqrt(second / cell**2), np.cbrt(third / cell**2)])


@cache
def _tables() -> tuple[Floats, Ints, Ints]:
    levels = np.linspace(0, 1, 2**BITS, dtype=np.float32)
    rgb = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1).reshape(-1, 3)
    lab = np.ascontiguousarray(rgb2lab(rgb).T)
    return lab / 100, _bin_lab(*lab).astype(np.uint8), _bin_hsv(*rgb2hsv(rgb).T).astype(np.uint8)


def _bin_lab(lightness: Floats, a: Floats, b: Floats) -> Ints:
    """Photos keep close to grey, so even steps would leave most bins empty. Grey itself is on no edge."""
    return (
        16 * np.digitize(lightness, (25, 50, 75))
        + 4 * np.digitize(a, (-12, -2, 10))
        + np.digitize(b, (-14, 3, 20))
    )


def _bin_hsv(hue: Floats, saturation: Floats, value: Floats) -> Ints:
    """Four greys, whose hue is noise, then eight hues, each pale or vivid and dark or light."""
    hues = np.digitize(hue * 360, (20, 45, 75, 155, 190, 260, 295, 335)) % 8
    coloured = 4 + 4 * hues + 2 * (saturation > 0.5) + (value > 0.6)
    return np.where((saturation < 0.15) | (value < 0.15), np.digitize(value, (0.15, 0.45, 0.75)), coloured)
