"""Samples of more than eight bits, which Pillow would clip or can't hold."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_GAMMA = 2.2


def to_bytes(samples: NDArray[np.generic], bits: int, *, linear: bool = False) -> NDArray[np.uint8]:
    """Integers span their `bits`, and floats 0 to 1. `linear` ones get the gamma that screens expect."""
    if samples.dtype.kind == "f":
        values = np.nan_to_num(samples.astype(np.float32), copy=False).clip(0, 1)
    else:
        signed = samples.dtype.kind == "i"
        values = (samples.astype(np.float32) / np.float32(2 ** (bits - signed) - 1)).clip(0, 1)
    if linear:
        values **= 1 / _GAMMA
    eight: NDArray[np.uint8] = (values * 255 + 0.5).astype(np.uint8)
    return eight


def from_deep_grey(image: Image.Image) -> Image.Image:
    """For Pillow's modes I;16, I and F."""
    samples = np.asarray(image)
    grey = Image.fromarray(to_bytes(samples, 16 + (samples.dtype.kind == "i")))
    if isinstance(clear := image.info.get("transparency"), int):
        grey.putalpha(Image.fromarray(samples != clear))
    return grey
