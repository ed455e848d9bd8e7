"""HEIC and HIF, through an embedded thumbnail where one is large enough."""

from contextlib import suppress
from io import BytesIO
from typing import cast

import pillow_heif
from PIL import Image
from pillow_heif.heif import BaseImage, HeifImage

from phototagger.media.containers.boxes import heif_header
from phototagger.media.decoding.nclx import nclx_profile
from phototagger.media.decoding.picture import Picture, check_size, same_shape


def decode(data: bytes, side: int | None, orientation: int) -> Picture:
    file = pillow_heif.open_heif(BytesIO(data))
    main = file[file.primary_index]
    check_size(main.size)
    header = heif_header(data)
    if b"irot" in header or b"imir" in header:  # libheif makes these turns, which EXIF only repeats
        orientation = 1
    image = (side and _thumbnail(main, side)) or _load(main)
    profile = cast("bytes | None", main.info.get("icc_profile"))
    return Picture(image, main.size, orientation, profile or nclx_profile(header))


def _thumbnail(main: HeifImage, side: int) -> Image.Image | None:
    sizes = cast("list[int]", main.info["thumbnails"])
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        with suppress(ValueError, SyntaxError, RuntimeError, EOFError):
            small = main.get_thumbnail(index)
            if min(small.size) >= side and small.mode == main.mode and same_shape(small.size, main.size):
                return _load(small)
    return None


def _load(source: BaseImage) -> Image.Image:
    pixels = source.data  # first, as decoding can correct the size
    return Image.frombytes(source.mode, source.size, pixels, "raw", source.mode, source.stride)
