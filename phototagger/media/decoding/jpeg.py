"""JPEG, decoded at no more than the size that is needed."""

from contextlib import suppress
from io import BytesIO

from PIL.JpegImagePlugin import JpegImageFile

from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.decoding.picture import Picture, Size, check_size

_SHAPE_TOLERANCE = 0.01


def decode(data: bytes, side: int | None, orientation: int = 1) -> Picture:
    """With a short side of at least `side`, or in full."""
    image = open_jpeg(data)
    size, profile = image.size, image.info.get("icc_profile")
    if side and min(size) >= 2 * side:
        for preview in Jpeg(data).previews():
            with suppress(OSError, SyntaxError):
                small = open_jpeg(preview)
                if min(small.size) >= side and _same_shape(small.size, size):
                    return Picture(
                        load(small, side), size, orientation, small.info.get("icc_profile", profile)
                    )
    return Picture(load(image, side), size, orientation, profile)


def open_jpeg(data: bytes) -> JpegImageFile:
    image = JpegImageFile(BytesIO(data))
    check_size(image.size)
    image.decodermaxblock = len(data)  # one call into the decoder, which other threads run beside
    return image


def load(image: JpegImageFile, side: int | None) -> JpegImageFile:
    if side:
        image.draft(None, (side, side))
    image.load()
    return image


def _same_shape(a: Size, b: Size) -> bool:
    """Some cameras add black bars to fill a fixed frame."""
    return abs(a[0] * b[1] / (a[1] * b[0]) - 1) < _SHAPE_TOLERANCE
