"""TIFF: Pillow for the usual kinds, tifffile for floats, deep grey, separate planes and rare compressions."""

from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image
from PIL.TiffImagePlugin import TiffImageFile

from phototagger.media.decoding.picture import Picture, check_size


def decode(data: bytes, orientation: int) -> Picture:
    with suppress(OSError, SyntaxError, ValueError):
        image = TiffImageFile(BytesIO(data))
        check_size(image.size)
        if _pillow_is_right(image):
            image.load()  # which also turns it upright
            return Picture(image, image.size, profile=image.info.get("icc_profile"))
    from phototagger.media.decoding import deep_tiff

    return deep_tiff.decode(data, orientation)


def _pillow_is_right(image: TiffImageFile) -> bool:
    deep = max(image.tag_v2.get(ExifTags.Base.BitsPerSample, (1,))) > 8
    planes = image.tag_v2.get(ExifTags.Base.PlanarConfiguration) == 2
    return not (deep and (planes or Image.getmodebands(image.mode) == 1))
