"""The boxes that HEIF, AVIF and JPEG XL files are made of."""

from collections.abc import Iterator


def boxes(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The type and contents of each box at the top level."""
    for name, start, end in _extents(data):
        yield name, memoryview(data)[start:end]


def is_whole(data: bytes) -> bool:
    """What some phones append after the last box is no box, and doesn't count."""
    return all(end <= len(data) for name, _, end in _extents(data) if name.rstrip().isalnum())


def heif_header(data: bytes) -> bytes:
    """The box with the pictures' properties, which may lie at either end of the file."""
    return b"".join(body for name, body in boxes(data) if name == b"meta")


def _extents(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    at = 0
    while at + 8 <= len(data):
        size, header = int.from_bytes(data[at : at + 4]) or len(data) - at, 8
        if size == 1:
            size, header = int.from_bytes(data[at + 8 : at + 16]), 16
        yield data[at + 4 : at + 8], at + header, at + size
        at += max(size, header)
