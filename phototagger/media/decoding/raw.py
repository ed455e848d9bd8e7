"""Camera RAW: the camera's own preview where that is large enough, else developed by LibRaw."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any

import rawpy
from PIL import Image

from phototagger.errors import UnreadableFile
from phototagger.media.decoding import jpeg
from phototagger.media.decoding.picture import Picture, Size, check_size, turned
from phototagger.media.exif import largest_preview

_FLIP_TO_ORIENTATION = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
_NEARLY_FULL = 0.9
_MARGINS_ONLY = 0.96  # a tighter crop is a format chosen in the camera, and the RAW has the whole frame


def is_raw(data: bytes) -> bool:
    try:
        with rawpy.imread(BytesIO(data)):
            return True
    except rawpy.LibRawError:
        return False


def decode(data: bytes, side: int | None, orientation: int) -> Picture:
    """`orientation` is EXIF's, for a file that LibRaw doesn't know."""
    preview = None
    try:
        with rawpy.imread(BytesIO(data)) as raw:
            size = _size(raw.sizes)
            check_size(size)
            preview = None if _is_diagonal(raw.sizes) else _preview(raw, size, side)
            if preview and min(preview.image.size) >= min(side or min(size), _NEARLY_FULL * min(size)):
                return preview
        return _developed(data, size, side)
    except rawpy.LibRawError as error:
        if preview:
            return preview
        with suppress(UnreadableFile, OSError, SyntaxError):
            embedded, size = largest_preview(data)
            picture = jpeg.decode(embedded, side, orientation)
            return replace(picture, size=max(size, picture.size, key=min))
        raise UnreadableFile("It is cut short, or from a camera whose RAW isn't supported yet.") from error


def _is_diagonal(sizes: Any) -> bool:
    """Fujifilm's SuperCCD lies at 45 degrees, and its true size shows only once it is developed."""
    return bool(sizes.width > sizes.raw_width or sizes.height > sizes.raw_height)


def _size(sizes: Any) -> Size:
    """Before turning, without the sensor's margins, and with square pixels."""
    shares = sizes.crop_width / sizes.width, sizes.crop_height / sizes.height
    cropped = all(_MARGINS_ONLY <= share <= 1 for share in shares)
    width, height = (sizes.crop_width, sizes.crop_height) if cropped else (sizes.width, sizes.height)
    aspect = sizes.pixel_aspect or 1
    return round(width * max(aspect, 1)), round(height / min(aspect, 1))


def _preview(raw: Any, size: Size, side: int | None) -> Picture | None:
    try:
        thumb = raw.extract_thumb()
        if thumb.format == rawpy.ThumbFormat.JPEG:
            picture = jpeg.decode(thumb.data, side)
        else:
            picture = Picture(Image.fromarray(thumb.data.squeeze()), size)
    except (rawpy.LibRawError, OSError, SyntaxError, ValueError, TypeError):
        return None
    orientation = _FLIP_TO_ORIENTATION.get(raw.sizes.flip, 1)
    width, height = picture.image.size
    if orientation >= 5 and (width - height) * (size[0] - size[1]) < 0:  # some phones turn it themselves
        return replace(picture, size=turned(size, orientation))
    return replace(picture, size=size, orientation=orientation)


def _developed(data: bytes, size: Size, side: int | None) -> Picture:
    with rawpy.imread(BytesIO(data)) as raw:  # afresh: a missing preview can leave LibRaw unusable
        orientation = _FLIP_TO_ORIENTATION.get(raw.sizes.flip, 1)
        half = side is not None and min(size) >= 2 * side
        diagonal = _is_diagonal(raw.sizes)
        pixels = raw.postprocess(half_size=half, use_camera_wb=True, user_flip=0)
    if diagonal:
        size = pixels.shape[1] << half, pixels.shape[0] << half
    return Picture(Image.fromarray(pixels.squeeze()), size, orientation)
