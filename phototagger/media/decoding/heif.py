"""HEIC and HIF, through the embedded thumbnail where that is large enough."""

from io import BytesIO

from pillow_heif.as_plugin import HeifImageFile

from phototagger.media.containers.boxes import boxes
from phototagger.media.decoding.picture import Picture, check_size


def decode(data: bytes, side: int | None) -> Picture:
    image = HeifImageFile(BytesIO(data))
    size = image.size
    check_size(size)
    reduced = side and image.draft(None, (side, side))
    image.load()
    # libheif applies the file's own turns. Only where it has none does EXIF have a say.
    header = b"".join(body for name, body in boxes(data) if name == b"meta")
    done = b"irot" in header or b"imir" in header
    orientation = 1 if done else image.info.get("original_orientation") or 1
    return Picture(image, size if reduced else image.size, orientation, image.info.get("icc_profile"))
