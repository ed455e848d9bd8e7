"""The kinds of TIFF that Pillow can't open, or misreads."""

import logging
from contextlib import suppress
from io import BytesIO

import imagecodecs
import numpy as np
import tifffile
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from phototagger.errors import UnreadableFile
from phototagger.media.decoding.picture import Picture, check_size
from phototagger.media.decoding.samples import to_bytes

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # its remarks on odd tags help no user

_MODES = {
    PHOTOMETRIC.MINISBLACK: "L",
    PHOTOMETRIC.MINISWHITE: "L",
    PHOTOMETRIC.RGB: "RGB",
    PHOTOMETRIC.PALETTE: "RGB",
    PHOTOMETRIC.YCBCR: "YCbCr",
    PHOTOMETRIC.SEPARATED: "CMYK",
    PHOTOMETRIC.CIELAB: "LAB",
}
_MAX_CHANNELS = 16


def decode(data: bytes, orientation: int) -> Picture:
    with tifffile.TiffFile(BytesIO(data)) as file:
        page = file.pages.first
        size = page.imagewidth, page.imagelength
        check_size(size)
        mode = _MODES.get(PHOTOMETRIC(page.photometric))
        if mode is None or page.samplesperpixel > _MAX_CHANNELS or page.imagedepth > 1:
            raise UnreadableFile("This kind of TIFF isn't supported.")
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        samples = np.moveaxis(planes, 0, -1).reshape(size[1], size[0], -1)
        profile, bits = page.iccprofile, int(np.max(page.bitspersample))
        if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
            samples, bits = page.colormap.T[samples[..., 0]], 16
        if mode == "YCbCr" and page.compression in (COMPRESSION.JPEG, COMPRESSION.OJPEG):
            mode = "RGB"

    count = Image.getmodebands(mode)
    colours, extra = samples[..., :count], samples[..., count:]
    floats = samples.dtype.kind == "f"
    if mode == "LAB":
        eight = (colours >> (bits - 8)).astype(np.uint8)  # a and b are signed, so rounding could wrap them
    else:
        eight = to_bytes(colours, bits, linear=floats and not profile)
    if floats and profile and mode == "RGB":
        with suppress(imagecodecs.CmsError):  # before rounding, as eight linear bits would band the shadows
            exact = np.ascontiguousarray(np.nan_to_num(colours).clip(0, 1), np.float32)
            target = imagecodecs.cms_profile("srgb")
            eight = imagecodecs.cms_transform(
                exact, profile, target, colorspace="rgb", outcolorspace="rgb", outdtype=np.uint8
            )
            profile = None
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        eight = 255 - eight

    alpha = page.extrasamples[0] if page.extrasamples and extra.size else EXTRASAMPLE.UNSPECIFIED
    if alpha != EXTRASAMPLE.UNSPECIFIED and mode in ("L", "RGB"):
        eight = np.dstack([eight, to_bytes(extra[..., 0], bits)])
        mode += "a" if alpha == EXTRASAMPLE.ASSOCALPHA else "A"
    return Picture(Image.frombytes(mode, size, eight.tobytes()), size, orientation, profile)
