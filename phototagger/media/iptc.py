"""IPTC records, and the Photoshop resource blocks that carry them."""

import codecs
import hashlib
import re
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phototagger.errors import UnreadableFile

_KEYWORD, _DATE, _TIME = b"\x02\x19", b"\x02\x37", b"\x02\x3c"
_CHARSET, _UTF8 = b"\x01\x5a", b"\x1b%G"
_KEYWORD_BYTES = 64
_RECORDS, _DIGEST = 0x0404, 0x0425
_RESOURCE = re.compile(rb"8BIM|PHUT|AgHg|DCSR|MeSa")


class _Dataset(NamedTuple):
    tag: bytes
    value: bytes
    whole: bytes


class _Resource(NamedTuple):
    number: int
    start: int
    """Of its length, which its data follows."""
    end: int
    data: bytes


def keywords(records: bytes) -> list[str]:
    return [_decode(dataset.value) for dataset in _datasets(records) if dataset.tag == _KEYWORD]


def date_created(records: bytes) -> str:
    values = {dataset.tag: dataset.value for dataset in _datasets(records)}
    return (values.get(_DATE, b"") + b"T" + values.get(_TIME, b"")).decode("latin-1")


def records_in(resources: bytes) -> list[bytes]:
    return [resource.data for resource in _resources(resources) if resource.number == _RECORDS]


def with_keywords(records: bytes, words: Sequence[str]) -> bytes:
    """Records that have no keywords can't go stale, and are returned as they are."""
    datasets = list(_datasets(records))
    old = [dataset for dataset in datasets if dataset.tag == _KEYWORD]
    if not old or [_decode(dataset.value) for dataset in old] == list(words):
        return records
    if records[sum(len(dataset.whole) for dataset in datasets) :].strip(b"\0"):
        raise UnreadableFile("Its IPTC block is damaged.")

    at = datasets.index(old[0])
    others = [dataset for dataset in datasets if dataset.tag != _KEYWORD]
    charset = next((dataset.value for dataset in others if dataset.tag == _CHARSET), None)
    # Declaring UTF-8 would garble a caption that is in another encoding.
    utf8 = charset == _UTF8 or (charset is None and all(_is_utf8(d.value) for d in others if _is_text(d.tag)))
    parts = [dataset.whole for dataset in others]
    parts[at:at] = [_dataset(_KEYWORD, _encode(word, "utf-8" if utf8 else "cp1252")) for word in words]
    if utf8 and charset is None and not all(word.isascii() for word in words):
        envelope = sum(dataset.tag < _CHARSET for dataset in others)
        version = b"" if envelope else _dataset(b"\x01\x00", b"\x00\x04")
        parts.insert(envelope, version + _dataset(_CHARSET, _UTF8))
    return b"".join(parts)


def resources_with_keywords(resources: bytes, words: Sequence[str], *, align: int = 1) -> bytes:
    """`with_keywords` inside resource blocks. Adobe's digest stays true of the records, if it was."""
    found = list(_resources(resources))
    changes: dict[bytes, bytes] = {}
    for old in records_in(resources):
        if (new := with_keywords(old, words)) != old:
            changes[old] = new = padded(new, align)
            changes[digest(old)] = digest(new)
            changes.setdefault(digest(old.rstrip(b"\0")), digest(new))
    for resource in reversed(found):
        if resource.number in (_RECORDS, _DIGEST) and (data := changes.get(resource.data)) is not None:
            block = struct.pack(">I", len(data)) + padded(data, 2)
            resources = resources[: resource.start] + block + resources[resource.end :]
    return resources


def digest(records: bytes) -> bytes:
    return hashlib.md5(records, usedforsecurity=False).digest()


def padded(data: bytes, multiple: int) -> bytes:
    return data + bytes(-len(data) % multiple)


def _datasets(records: bytes) -> Iterator[_Dataset]:
    at = 0
    while records[at : at + 1] == b"\x1c":
        start, size = at + 5, int.from_bytes(records[at + 3 : at + 5])
        if size & 0x8000:  # the rest counts the bytes of the real size
            start += size & 0x7FFF
            size = int.from_bytes(records[at + 5 : start])
        if start + size > len(records):
            return
        yield _Dataset(records[at + 1 : at + 3], records[start : start + size], records[at : start + size])
        at = start + size


def _resources(data: bytes) -> Iterator[_Resource]:
    at = 0
    while _RESOURCE.match(data, at) and at + 12 <= len(data):
        start = at + 6 + (data[at + 6] + 2 & ~1)  # past the name, which is padded to an even length
        size = int.from_bytes(data[start : start + 4])
        end = start + 4 + size + size % 2
        yield _Resource(int.from_bytes(data[at + 4 : at + 6]), start, end, data[start + 4 : start + 4 + size])
        at = end


def _dataset(tag: bytes, value: bytes) -> bytes:
    return b"\x1c" + tag + struct.pack(">H", len(value)) + value


def _is_text(tag: bytes) -> bool:
    return b"\x02\x00" < tag < b"\x02\xc8"


def _is_utf8(value: bytes) -> bool:
    return value.decode(errors="ignore").encode() == value


def _decode(value: bytes) -> str:
    """Programs write UTF-8 without declaring it, and declare it without writing it, so the bytes decide."""
    try:
        # A full entry may end in the middle of a character.
        return codecs.getincrementaldecoder("utf-8")().decode(value, final=len(value) != _KEYWORD_BYTES)
    except UnicodeDecodeError:
        return value.decode("cp1252", errors="replace")


def _encode(word: str, encoding: str) -> bytes:
    return word.encode(encoding, "replace")[:_KEYWORD_BYTES].decode(encoding, "ignore").encode(encoding)
