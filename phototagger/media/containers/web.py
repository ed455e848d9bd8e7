"""The metadata of WebP and GIF."""

from phototagger.media.containers.blocks import CUT_SHORT, Blocks

_GIF_XMP = b"!\xff\x0bXMP DataXMP"


def webp_blocks(data: bytes) -> Blocks:
    chunks: dict[bytes, memoryview] = {}
    at = 12
    while at + 8 <= len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        chunks.setdefault(data[at : at + 4], memoryview(data)[at + 8 : at + 8 + size])
        at += 8 + size + size % 2
    return Blocks(
        exif=bytes(chunks.get(b"EXIF", b"")).removeprefix(b"Exif\0\0"),
        xmp=[bytes(chunks.get(b"XMP ", b""))],
        damaged=CUT_SHORT if len(data) < 8 + int.from_bytes(data[4:8], "little") else "",
    )


def gif_blocks(data: bytes) -> Blocks:
    """The packet lies there as plain text, and ends where a ramp of all byte values begins."""
    packet = data.partition(_GIF_XMP)[2].partition(b"\x01\xff\xfe")[0]
    return Blocks(xmp=[packet], damaged="" if data.rstrip(b"\0").endswith(b"\0;") else CUT_SHORT)
