"""The metadata of a HEIF or AVIF file's main picture.

The codecs are asked, as exiv2 may take the XMP of a phone's depth or gain map for the photo's.
"""

from io import BytesIO

from PIL import Image

from phototagger.media.containers.blocks import CUT_SHORT, Blocks
from phototagger.media.containers.boxes import boxes, is_whole
from phototagger.media.containers.kind import Kind


def blocks(data: bytes, kind: Kind) -> Blocks:
    try:
        if kind is Kind.AVIF:
            info = Image.open(BytesIO(data), formats=[kind.value]).info
        else:
            import pillow_heif

            info = pillow_heif.open_heif(BytesIO(data)).info
    except Exception:  # a codec may raise anything over a damaged file
        return Blocks(exif=data, damaged="Its header is damaged, or the file is cut short.")
    return Blocks(
        exif=(info.get("exif") or b"").removeprefix(b"Exif\0\0"),
        xmp=[info.get("xmp") or b""],
        damaged="" if is_whole(data) and b"mdat" in dict(boxes(data)) else CUT_SHORT,
    )
