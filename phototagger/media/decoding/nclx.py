"""HEIF and AVIF may name their colour space by the code points of ITU-T H.273 instead of having a profile."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

_BOX = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
_D65 = (0.3127, 0.3290, 1.0)
_SRGB = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06)
_WIDE = {9: (0.708, 0.292, 0.170, 0.797, 0.131, 0.046), 12: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)}  # 2020, P3
_PQ, _HLG = 16, 18
_WHITE_NITS = 203  # of paper, by ITU-R BT.2408
_KNEE = 0.6


def nclx_profile(header: bytes) -> bytes | None:
    """None where sRGB will do."""
    if match := _BOX.search(header):
        primaries, transfer = ord(match[1]), ord(match[2])
        if primaries in _WIDE or transfer in (_PQ, _HLG):
            return _profile(primaries, transfer)
    return None


@cache
def _profile(primaries: int, transfer: int) -> bytes:
    import imagecodecs

    curve = _light(np.linspace(0, 1, 1024), transfer).astype(np.float32)
    corners = _WIDE.get(primaries, _SRGB)
    return bytes(imagecodecs.cms_profile("rgb", whitepoint=_D65, primaries=corners, transferfunction=curve))


def _light(signal: NDArray[np.float64], transfer: int) -> NDArray[np.float64]:
    """Linear light from 0 to 1. The HDR curves are those of ITU-R BT.2100, with highlights rolled off."""
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578
        )
    elif transfer == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    else:
        return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    light = nits / _WHITE_NITS
    return np.where(light < _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE)))
