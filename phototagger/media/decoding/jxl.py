"""JPEG XL."""

from io import BytesIO

from pillow_jxl.JpegXLImagePlugin import JXLImageFile

from phototagger.media.containers.boxes import boxes
from phototagger.media.decoding.picture import Picture, Size, check_size

_RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def decode(data: bytes, orientation: int) -> Picture:
    check_size(_declared_size(data))  # the plugin decodes as it opens
    image = JXLImageFile(BytesIO(data))
    image.load()
    # libjxl turns the picture itself, unless it gives back the JPEG that the file was made from.
    return Picture(image, image.size, orientation if image.jpeg else 1, image.info.get("icc_profile"))


def _declared_size(data: bytes) -> Size:
    """The SizeHeader of ISO 18181-1, which follows the two bytes of the signature."""
    stream = memoryview(data)
    if not data.startswith(b"\xff\x0a"):
        parts = (body[4 * (name == b"jxlp") :] for name, body in boxes(data) if name in (b"jxlc", b"jxlp"))
        stream = memoryview(b"".join(part[:16] for part in parts))
    bits = int.from_bytes(stream[2:16], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def length() -> int:
        return 8 * (take(5) + 1) if small else take((9, 13, 18, 30)[take(2)]) + 1

    small = take(1)
    height = length()
    if ratio := take(3):
        across, down = _RATIOS[ratio - 1]
        return height * across // down, height
    return length(), height
