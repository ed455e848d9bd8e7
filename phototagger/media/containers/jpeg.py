"""The segments of a JPEG's header. The compressed pixels, and whatever follows them, are only ever copied."""

import re
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phototagger.errors import UnreadableFile
from phototagger.media import iptc
from phototagger.media.containers import tiff
from phototagger.media.containers.blocks import CUT_SHORT, Blocks
from phototagger.media.xmp import Packet

_START, _END = b"\xff\xd8", b"\xff\xd9"
_APP0, _APP1, _APP2, _APP11, _APP13, _APP14, _SCAN = 0xE0, 0xE1, 0xE2, 0xEB, 0xED, 0xEE, 0xDA
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")
_EXIF = b"Exif\0"
_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_ICC = b"ICC_PROFILE\0"
_MPF = b"MPF\0"
_MP_ENTRIES = 0xB002
_MAX_PAYLOAD = 65_533
MAX_XMP_BYTES = 65_502


class _Segment(NamedTuple):
    marker: int
    start: int
    end: int
    payload: bytes


class _Picture(NamedTuple):
    """An entry of the index of trailing images."""

    at: int
    order: str
    flags: int
    size: int
    offset: int
    base: int


class Jpeg:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._segments: list[_Segment] = []
        self._scan: int | None = None
        at = len(_START)
        while match := _MARKER.search(data, at):  # as decoders do, skip stray bytes between segments
            start = match.start()
            if data[start + 1] == _SCAN:
                self._scan = start
                break
            at = start + 2 + max(2, int.from_bytes(data[start + 2 : start + 4]))
            self._segments.append(_Segment(data[start + 1], start, at, data[start + 4 : at]))

    def blocks(self) -> Blocks:
        exif = self._find(_APP1, _EXIF)
        return Blocks(
            exif=_START + _segment(_APP1, _EXIF + b"\0" + exif[0].payload[6:]) + _END if exif else b"",
            xmp=[segment.payload[len(_XMP) :] for segment in self._find(_APP1, _XMP)] + self._extended_xmp(),
            iptc=iptc.records_in(self._resources()),
            damaged=CUT_SHORT if self._scan is None else "",
        )

    def profile(self) -> bytes:
        pieces = sorted(segment.payload[len(_ICC) :] for segment in self._find(_APP2, _ICC))
        return b"".join(piece[2:] for piece in pieces)  # each starts with its number and their count

    def without_metadata(self) -> bytes:
        if self._scan is None:
            raise UnreadableFile(CUT_SHORT)
        kept = [segment for segment in self._segments if segment.marker < _APP0]
        if adobe := self._find(_APP14, b"Adobe"):  # says how the colours are coded, unless JFIF overrules it
            kept = self._find(_APP0, b"JFIF") + adobe + kept
        view = memoryview(self.data)
        return b"".join(
            [_START, *(view[segment.start : segment.end] for segment in kept), view[self._scan :]]
        )

    def pixels_only(self) -> bytes:
        """Without trailing images as well."""
        whole = self.without_metadata()
        end = whole.find(_END, len(whole) - len(self.data[self._scan :]))
        return whole if end < 0 else whole[: end + len(_END)]

    def previews(self) -> list[bytes]:
        """The reduced copies that cameras append, smallest first.

        Their offsets span the main picture, so once that has been edited they no longer lead to a JPEG.
        """
        found = []
        for picture in self._pictures():
            start = picture.base + picture.offset
            if picture.flags >> 16 & 0xFF == 1 and picture.offset and self.data.startswith(_START, start):
                found.append(self.data[start : start + picture.size])
        return sorted(found, key=len)

    def with_keywords(self, packet: Packet, words: Sequence[str]) -> bytes:
        """The file with this XMP, and these words as its IPTC keywords if it has any."""
        if any(b"c2pa" in segment.payload[:64] for segment in self._find(_APP11, b"JP")):
            raise UnreadableFile("A change would break the signature of its Content Credentials.")
        edits = self._xmp_edits(packet) + self._iptc_edits(words)
        edits += self._index_edits(edits)
        parts, at = [], 0
        for start, end, new in sorted(edits):
            parts += [self.data[at:start], new]
            at = end
        result = b"".join([*parts, self.data[at:]])
        if Jpeg(result)._untouchable() != self._untouchable():
            raise UnreadableFile("Its layout is too unusual to change safely.")
        return result

    def _find(self, marker: int, signature: bytes) -> list[_Segment]:
        return [s for s in self._segments if s.marker == marker and s.payload.startswith(signature)]

    def _resources(self) -> bytes:
        return b"".join(segment.payload[len(_PHOTOSHOP) :] for segment in self._find(_APP13, _PHOTOSHOP))

    def _extended_xmp(self) -> list[bytes]:
        """The overflow of the main packet, which names it by a digest."""
        main = b"".join(segment.payload for segment in self._find(_APP1, _XMP))
        pieces = sorted(segment.payload[len(_EXTENDED_XMP) :] for segment in self._find(_APP1, _EXTENDED_XMP))
        whole = b"".join(piece[40:] for piece in pieces if piece[:32] in main)  # digest, size, offset, text
        return [whole] if whole else []

    def _pictures(self) -> Iterator[_Picture]:
        for segment in self._find(_APP2, _MPF)[:1]:
            index, base = segment.payload[len(_MPF) :], segment.start + 4 + len(_MPF)
            directory = tiff.Directory(index)
            if entry := directory.entries.get(_MP_ENTRIES):
                for at in range(entry.start, entry.start + entry.size - 15, 16):
                    flags, size, offset = struct.unpack_from(directory.order + "III", index, at)
                    yield _Picture(base + at, directory.order, flags, size, offset, base)

    def _xmp_edits(self, packet: Packet) -> list[tuple[int, int, bytes]]:
        old = self._find(_APP1, _XMP)
        new = packet.as_embedded(min(len(old[0].payload) - len(_XMP), MAX_XMP_BYTES) if old else 0)
        if len(new) > MAX_XMP_BYTES:
            raise UnreadableFile(f"Its XMP would outgrow the {MAX_XMP_BYTES:,} bytes that a JPEG can hold.")
        if old:
            return [(old[0].start, old[0].end, _segment(_APP1, _XMP + new))]
        at = next(s.start for s in self._segments if s.marker not in (_APP0, _APP1))
        return [(at, at, _segment(_APP1, _XMP + new))]

    def _iptc_edits(self, words: Sequence[str]) -> list[tuple[int, int, bytes]]:
        old = self._resources()
        if (new := iptc.resources_with_keywords(old, words)) == old:
            return []
        room = _MAX_PAYLOAD - len(_PHOTOSHOP)
        pieces = b"".join(
            _segment(_APP13, _PHOTOSHOP + new[at : at + room]) for at in range(0, len(new), room)
        )
        first, *rest = self._find(_APP13, _PHOTOSHOP)
        return [(first.start, first.end, pieces), *((segment.start, segment.end, b"") for segment in rest)]

    def _index_edits(self, edits: list[tuple[int, int, bytes]]) -> list[tuple[int, int, bytes]]:
        """Keep the index of trailing images true: it has the first one's size, and offsets from itself."""
        found = []
        for at, order, _, size, offset, base in self._pictures():
            growth = sum(len(new) - (end - start) for start, end, new in edits if not offset or start > base)
            field, value = (at + 8, offset) if offset else (at + 4, size)
            if value and 0 < value + growth < 2**32:
                found.append((field, field + 4, struct.pack(order + "I", value + growth)))
        return found

    def _untouchable(self) -> list[bytes]:
        """All that writing keywords must leave byte for byte."""
        edited = self._find(_APP1, _XMP) + self._find(_APP13, _PHOTOSHOP) + self._find(_APP2, _MPF)
        kept = [segment.payload for segment in self._segments if segment not in edited]
        starts = [p.base + p.offset for p in self._pictures() if p.offset]
        return [*kept, self.data[self._scan :], *(self.data[start : start + 64] for start in starts)]


def _segment(marker: int, payload: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload
