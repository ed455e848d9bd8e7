"""Writing keywords into the photo file itself, where Lightroom looks for those of JPEG, TIFF, PNG and DNG."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from phototagger import names
from phototagger.errors import UnreadableFile
from phototagger.media.containers import png, tiff
from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.containers.kind import Kind, kind_of
from phototagger.media.embedded import Embedded
from phototagger.media.files import Stamp, open_regular, replace_atomically, require_unchanged
from phototagger.media.formats import EMBEDDABLE_SUFFIXES
from phototagger.media.keyword_fields import SUBJECT, write_keywords
from phototagger.media.keywords import combine, distinct, folded_levels
from phototagger.media.xmp import Packet

MAX_BYTES = 2**30


class CannotEmbed(UnreadableFile):
    """The file can't be changed safely, and was left as it is. A sidecar will do instead."""


def embed_keywords(path: Path, wanted: Collection[str], *, expect: Stamp | None) -> None:
    """Make the file's keywords `wanted`. `expect` is the file as the caller last read it.

    XPKeywords can't be edited, so those of them that aren't wanted are recorded as removed.
    """
    suffix = path.suffix.lower()
    if suffix not in EMBEDDABLE_SUFFIXES:
        raise CannotEmbed("Keywords are written only into JPEG, TIFF, PNG and DNG files.")
    require_unchanged(path, expect)
    with open_regular(path) as file:
        if file.seek(0, 2) > MAX_BYTES:
            raise CannotEmbed(f"Keywords are written only into files of up to {MAX_BYTES // 2**30} GB.")
        file.seek(0)
        old = file.read()
    try:
        new = _with_keywords(old, suffix, distinct(wanted))
    except UnreadableFile as error:
        raise CannotEmbed(str(error)) from error
    if new != old:
        replace_atomically(path, new, last_check=lambda: require_unchanged(path, expect))


def _with_keywords(data: bytes, suffix: str, wanted: Collection[str]) -> bytes:
    kind = kind_of(data, suffix)
    embedded = Embedded(data, kind)
    before = embedded.metadata()
    if before.damaged:
        raise UnreadableFile(before.damaged)
    keys = set(map(names.fold, wanted))
    covered = keys | folded_levels(wanted)
    unwanted = [word for word in distinct(embedded.exif.windows_keywords) if names.fold(word) not in covered]

    packet = embedded.packets[0] if embedded.packets else Packet()
    untouched = packet.as_embedded()
    write_keywords(packet, wanted, unwanted)
    if packet.as_embedded() == untouched and combine([before.keywords]).keys() == keys:
        return data

    words = distinct(packet.values(SUBJECT))
    if kind is Kind.JPEG:
        result = Jpeg(data).with_keywords(packet, words)
    elif kind is Kind.PNG:
        result = png.with_xmp(data, packet)
    elif data.startswith(tiff.SIGNATURES) and (kind is Kind.TIFF or suffix == ".dng"):
        result = tiff.with_keywords(data, packet, words)
    else:
        raise UnreadableFile(f"Despite its name, it is a {kind.value} file.")

    after = Embedded(result, kind).metadata()
    if combine([after.keywords]).keys() != keys or replace(after, keywords=before.keywords) != before:
        raise UnreadableFile("It has keywords in a place where they can't be changed safely.")
    return result
