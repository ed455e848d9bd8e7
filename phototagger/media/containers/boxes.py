"""The boxes that HEIF and JPEG XL files are made of, and the chunks of WebP."""

from collections.abc import Iterator


def boxes(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The type and contents of each box at the top level."""
    at = 0
    while at + 8 <= len(data):
        size, header = int.from_bytes(data[at : at + 4]) or len(data) - at, 8
        if size == 1:
            size, header = int.from_bytes(data[at + 8 : at + 16]), 16
        yield data[at + 4 : at + 8], memoryview(data)[at + header : at + size]
        at += max(size, header)


def riff_chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    at = 12
    while at + 8 <= len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        yield data[at : at + 4], memoryview(data)[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
