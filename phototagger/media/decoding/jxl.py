"""JPEG XL."""

from io import BytesIO

from pillow_jxl.JpegXLImagePlugin import JXLImageFile

from phototagger.media.containers.boxes import boxes
from phototagger.media.decoding.picture import Picture, Size, check_size

_RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def decode(data: bytes) -> Picture:
    """From the bare pixels: given the whole file, the plugin would rebuild the JPEG that it was made from,
    which fails once any program has edited the metadata."""
    if not data.startswith(b"\xff\x0a"):
        parts = (body[4 * (name == b"jxlp") :] for name, body in boxes(data) if name in (b"jxlc", b"jxlp"))
        data = b"".join(parts)
    check_size(_declared_size(data))  # the plugin decodes as it opens
    image = JXLImageFile(BytesIO(data))
    image.load()  # upright already
    return Picture(image, image.size, profile=image.info.get("icc_profile"))


def _declared_size(stream: bytes) -> Size:
    """The SizeHeader of ISO 18181-1, which follows the two bytes of the signature."""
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
