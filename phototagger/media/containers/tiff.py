"""The first directory of a TIFF structure, which DNG and most RAW formats share."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from phototagger.errors import UnreadableFile
from phototagger.media import iptc
from phototagger.media.containers.blocks import CUT_SHORT, Blocks
from phototagger.media.xmp import Packet

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SUBFILE_TYPE, _MAKE, _SUB_DIRECTORIES, _DNG_VERSION = 254, 271, 330, 50706
_XMP, _IPTC, _PHOTOSHOP, _C2PA = 700, 33723, 34377, 52545
_BYTE = 1
_TYPE_SIZES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}
_SPARE_XMP_BYTES = 2048


class Entry(NamedTuple):
    at: int
    type: int
    start: int
    size: int


class Directory:
    """Tags whose values lie outside the data are `lost`, and `end` is 0 if the directory itself does."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.order = "<" if data.startswith(b"II") else ">"
        self.big = b"+" in data[2:4]
        self.entries: dict[int, Entry] = {}
        self.lost: set[int] = set()
        self.start = self.end = 0
        pointer, counter = ("Q", "Q") if self.big else ("I", "H")
        width, layout = struct.calcsize(pointer), struct.Struct(f"{self.order}HH{pointer}{pointer}")
        with suppress(struct.error, OverflowError):
            (self.start,) = struct.unpack_from(self.order + pointer, data, width)
            (count,) = struct.unpack_from(self.order + counter, data, self.start)
            first = self.start + struct.calcsize(counter)
            end = first + min(count, 0xFFFF) * layout.size
            for at in range(first, end, layout.size):
                tag, kind, number, offset = layout.unpack_from(data, at)
                size = number * _TYPE_SIZES.get(kind, 1)
                start = offset if size > width else at + layout.size - width
                if start + size <= len(data):
                    self.entries[tag] = Entry(at, kind, start, size)
                else:
                    self.lost.add(tag)
            self.end = end

    def value(self, tag: int) -> bytes:
        entry = self.entries.get(tag)
        return self.data[entry.start : entry.start + entry.size] if entry else b""


def holds_raw(data: bytes) -> bool:
    """Whether the first picture is only the thumbnail of a camera's RAW."""
    directory = Directory(data)
    reduced = any(directory.value(_SUBFILE_TYPE)) and {_MAKE, _SUB_DIRECTORIES} <= directory.entries.keys()
    return reduced or _DNG_VERSION in directory.entries or data[8:10] == b"CR"


def blocks(data: bytes) -> Blocks:
    directory = Directory(data)
    cut = not directory.end or directory.lost & {_XMP, _IPTC, _PHOTOSHOP}
    records = directory.value(_IPTC)
    return Blocks(
        exif=data,
        xmp=[directory.value(_XMP)],
        iptc=[records, *iptc.records_in(records), *iptc.records_in(directory.value(_PHOTOSHOP))],
        damaged=CUT_SHORT if cut else "",
    )


def with_keywords(data: bytes, packet: Packet, words: Sequence[str]) -> bytes:
    """Nothing moves, so every offset stays true: a value that outgrows its place goes to the end."""
    directory = Directory(data)
    if directory.big or len(data) > 2**32 - 2**24:
        raise UnreadableFile("Keywords aren't written into BigTIFF files.")
    if directory.lost or directory.end + 4 > len(data):
        raise UnreadableFile("Its directory is damaged.")
    if _C2PA in directory.entries:
        raise UnreadableFile("A change would break the signature of its Content Credentials.")

    room = len(directory.value(_XMP))
    xmp = packet.as_embedded(room)
    records = iptc.padded(iptc.with_keywords(directory.value(_IPTC), words), 4)
    resources = iptc.resources_with_keywords(directory.value(_PHOTOSHOP), words, align=4)
    values = {
        _XMP: xmp if len(xmp) == room else packet.as_embedded(len(xmp) + _SPARE_XMP_BYTES),
        _IPTC: records or bytes(len(directory.value(_IPTC))),
        _PHOTOSHOP: resources.replace(iptc.digest(directory.value(_IPTC)), iptc.digest(records)),
    }
    result = bytearray(data)
    for tag, value in values.items():
        if tag in directory.entries and value != directory.value(tag):
            _replace(result, directory, tag, value)
    if _XMP not in directory.entries:
        _add(result, directory, _XMP, values[_XMP])

    written = Directory(bytes(result))
    if any(written.value(tag) != directory.value(tag) for tag in directory.entries.keys() - values.keys()):
        raise UnreadableFile("Its layout is too unusual to change safely.")
    return written.data


def _replace(result: bytearray, directory: Directory, tag: int, value: bytes) -> None:
    at, kind, start, size = directory.entries[tag]
    unit = _TYPE_SIZES.get(kind, 1)
    value = iptc.padded(value.ljust(8, b"\0"), unit)  # too long to count as lying in the entry itself
    result[start : start + size] = bytes(size)  # a removed keyword must not linger in the file
    if len(value) <= size:
        result[start : start + len(value)] = value
    else:
        start = _append(result, value)
    struct.pack_into(directory.order + "II", result, at + 4, len(value) // unit, start)


def _add(result: bytearray, directory: Directory, tag: int, value: bytes) -> None:
    """A directory can't grow in place, so the header is pointed at a longer copy."""
    order, data = directory.order, directory.data
    entries = [data[at : at + 12] for at in range(directory.start + 2, directory.end, 12)]
    entries.append(struct.pack(order + "HHII", tag, _BYTE, len(value), _append(result, value)))
    entries.sort(key=lambda entry: struct.unpack_from(order + "H", entry))
    following = data[directory.end : directory.end + 4]
    start = _append(result, struct.pack(order + "H", len(entries)) + b"".join(entries) + following)
    struct.pack_into(order + "I", result, 4, start)


def _append(result: bytearray, value: bytes) -> int:
    result += bytes(len(result) % 2)
    result += value
    return len(result) - len(value)
