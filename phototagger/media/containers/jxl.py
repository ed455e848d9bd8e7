"""The metadata boxes of JPEG XL. Most encoders compress them, which exiv2's wheels can't undo."""

from phototagger.media.containers.blocks import CUT_SHORT, Blocks
from phototagger.media.containers.boxes import boxes, is_whole

_MAX_BOX_BYTES = 64 * 2**20


def blocks(data: bytes) -> Blocks:
    if data.startswith(b"\xff\x0a"):  # bare pixels
        return Blocks(xmp=[])
    found: dict[bytes, bytes] = {}
    damaged = (
        "" if is_whole(data) and any(name in (b"jxlc", b"jxlp") for name, _ in boxes(data)) else CUT_SHORT
    )
    for name, body in boxes(data):
        if name in (b"Exif", b"xml "):
            found.setdefault(name, bytes(body))
        elif name == b"brob" and bytes(body[:4]) in (b"Exif", b"xml "):
            import imagecodecs

            try:
                content = imagecodecs.brotli_decode(bytes(body[4:]), out=_MAX_BOX_BYTES)
                found.setdefault(bytes(body[:4]), bytes(content))
            except RuntimeError:
                damaged = "A block of its metadata is damaged."
    exif = found.get(b"Exif", b"")
    start = 0 if exif.startswith((b"II", b"MM")) else 4 + int.from_bytes(exif[:4])  # some omit this offset
    return Blocks(exif[start:].removeprefix(b"Exif\0\0"), [found.get(b"xml ", b"")], damaged=damaged)
