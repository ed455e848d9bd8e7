"""XMP sidecars: the files beside photos in which programs keep keywords and edits."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from phototagger.errors import UnreadableFile
from phototagger.media.capture import describe
from phototagger.media.files import Stamp, open_regular, replace_atomically, require_unchanged
from phototagger.media.keyword_fields import read_keywords, write_keywords
from phototagger.media.metadata import Metadata
from phototagger.media.xmp import Packet

MAX_BYTES = 64 * 2**20


def read_sidecar(path: Path) -> Metadata:
    if not (data := _read(path)):
        raise UnreadableFile("The sidecar is empty.")
    packets = [Packet(data)]
    return replace(describe(packets, {}), keywords=read_keywords(packets))


def write_sidecar(
    path: Path, wanted: Collection[str], removed: Collection[str] = (), *, expect: Stamp | None
) -> None:
    """Make the sidecar's keywords `wanted` and its record of removals `removed`, and change nothing else.

    `expect` is the file as the caller last read it, or None if there was none.
    """
    require_unchanged(path, expect)
    old = _read(path) if expect else b""
    packet = Packet(old) if old else Packet()
    before = packet.as_sidecar()
    write_keywords(packet, wanted, removed)
    new = packet.as_sidecar()
    if new != before or not old:
        replace_atomically(path, new, last_check=lambda: require_unchanged(path, expect))


def _read(path: Path) -> bytes:
    with open_regular(path) as file:
        if file.seek(0, 2) > MAX_BYTES:
            raise UnreadableFile(f"The sidecar is larger than the limit of {MAX_BYTES // 2**20} MB.")
        file.seek(0)
        return file.read()
