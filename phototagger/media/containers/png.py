"""The chunks of a PNG, in which metadata may lie before or after the pixels."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from phototagger.errors import UnreadableFile
from phototagger.media import iptc
from phototagger.media.containers.blocks import CUT_SHORT, Blocks
from phototagger.media.xmp import Packet

_TEXT = (b"tEXt", b"zTXt", b"iTXt")
_XMP = b"XML:com.adobe.xmp"
_PROFILE = b"Raw profile type "  # ImageMagick's hex dumps, which darktable, GIMP and exiv2 write too
_MAX_TEXT_BYTES = 64 * 2**20


class _Chunk(NamedTuple):
    type: bytes
    start: int
    end: int


def blocks(data: bytes) -> Blocks:
    packets: list[bytes] = []
    found = Blocks(xmp=packets, damaged=CUT_SHORT)
    problem = ""
    for chunk in _chunks(data):
        try:
            name = _name(data, chunk)
            if chunk.type == b"IEND":
                found.damaged = problem
            elif chunk.type == b"eXIf":
                found.exif = _body(data, chunk)
            elif name == _XMP:
                packets.insert(0, _text(data, chunk))
            elif name.startswith(_PROFILE):
                _add_profile(found, packets, name.removeprefix(_PROFILE).lower(), _text(data, chunk))
        except (zlib.error, ValueError):
            problem = "A block of its metadata is damaged."
    found.exif = found.exif.removeprefix(b"Exif\0\0")
    return found


def with_xmp(data: bytes, packet: Packet) -> bytes:
    chunks = list(_chunks(data))
    if any(chunk.type == b"caBX" for chunk in chunks):
        raise UnreadableFile("A change would break the signature of its Content Credentials.")
    if any(map(iptc.keywords, blocks(data).iptc)):
        raise UnreadableFile("It has IPTC keywords in a form that isn't standard for PNG.")
    body = b"iTXt" + _XMP + bytes(5) + packet.as_embedded()
    new = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    # Right after the header, as some readers stop at the pixels.
    kept = [data[chunk.start : chunk.end] for chunk in chunks[1:] if _name(data, chunk) != _XMP]
    return b"".join([data[: chunks[0].end], new, *kept, data[chunks[-1].end :]])


def _chunks(data: bytes) -> Iterator[_Chunk]:
    at = 8
    while (end := at + 12 + int.from_bytes(data[at : at + 4])) <= len(data):
        yield (chunk := _Chunk(data[at + 4 : at + 8], at, end))
        if chunk.type == b"IEND":
            return
        at = end


def _body(data: bytes, chunk: _Chunk) -> bytes:
    return data[chunk.start + 8 : chunk.end - 4]


def _name(data: bytes, chunk: _Chunk) -> bytes:
    return _body(data, chunk).partition(b"\0")[0] if chunk.type in _TEXT else b""


def _text(data: bytes, chunk: _Chunk) -> bytes:
    text = _body(data, chunk).partition(b"\0")[2]
    if chunk.type == b"zTXt":
        return _inflate(text[1:])
    if chunk.type == b"iTXt":
        _language, _title, content = text[2:].split(b"\0", 2)
        return _inflate(content) if text[0] else content
    return text


def _inflate(packed: bytes) -> bytes:
    return zlib.decompressobj().decompress(packed, _MAX_TEXT_BYTES)


def _add_profile(found: Blocks, packets: list[bytes], kind: bytes, text: bytes) -> None:
    if kind not in (b"exif", b"app1", b"xmp", b"iptc", b"8bim"):
        return
    _name, _size, digits = text.lstrip(b"\n").split(b"\n", 2)
    content = bytes.fromhex(digits.rstrip(b"\0").decode("ascii"))
    if kind == b"xmp" or content.startswith(b"http:"):
        packets.append(content[max(content.find(b"<"), 0) :])
    elif kind in (b"exif", b"app1"):
        found.exif = found.exif or content
    else:
        found.iptc += [content, *iptc.records_in(content.removeprefix(b"Photoshop 3.0\0"))]
