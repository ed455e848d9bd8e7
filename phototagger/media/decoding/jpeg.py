"""JPEG, decoded at no more than the size that is needed."""

from contextlib import suppress
from io import BytesIO

from PIL.JpegImagePlugin import JpegImageFile

from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.decoding.picture import Picture, check_size, same_shape


def decode(data: bytes, side: int | None, orientation: int = 1) -> Picture:
    """With a short side of at least `side`, or in full."""
    file = Jpeg(data)
    image = open_jpeg(file.without_metadata())  # which Pillow would parse again, and may stumble over
    size = image.size
    if side and min(size) >= 2 * side:
        for preview in map(Jpeg, file.previews()):
            with suppress(OSError, SyntaxError):
                small = open_jpeg(preview.without_metadata())
                if min(small.size) >= side and same_shape(small.size, size):
                    return Picture(load(small, side), size, orientation, preview.profile() or file.profile())
    return Picture(load(image, side), size, orientation, file.profile())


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
