"""The metadata inside a photo file, of any kind."""

from contextlib import suppress
from dataclasses import replace

from phototagger import names
from phototagger.errors import UnreadableFile
from phototagger.media import iptc
from phototagger.media.capture import describe
from phototagger.media.containers import heif, jxl, png, tiff, web
from phototagger.media.containers.blocks import Blocks
from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.containers.kind import Kind
from phototagger.media.exif import Exif, UnknownFormat, read_exif
from phototagger.media.keyword_fields import REMOVED, read_keywords
from phototagger.media.keywords import distinct
from phototagger.media.metadata import Metadata
from phototagger.media.xmp import Packet

_CONTROLS_TO_SPACES = bytes(b if b >= 0x20 or b in b"\t\n\r" else 0x20 for b in range(256))
_BLANK = Metadata(recognised=True)


class Embedded:
    """Never fails: what can't be read is left out, and `damaged` says so if keywords may be among it."""

    def __init__(self, data: bytes, kind: Kind) -> None:
        blocks = _blocks(data, kind)
        self.damaged = blocks.damaged
        self.exif = Exif()
        self.packets: list[Packet] = []
        self._kind = kind
        self._iptc = blocks.iptc
        try:
            if blocks.exif:
                self.exif = read_exif(blocks.exif)
        except UnreadableFile as error:
            if blocks.xmp is None and not isinstance(error, UnknownFormat):  # those have no XMP to lose
                self.damaged = str(error)
        for text in filter(None, map(_trimmed, [self.exif.xmp] if blocks.xmp is None else blocks.xmp)):
            try:
                self.packets.append(Packet(text))
            except UnreadableFile as error:
                self.damaged = str(error)
                with suppress(UnreadableFile):
                    self.packets.append(Packet(text, lenient=True))

    @property
    def orientation(self) -> int:
        """As EXIF numbers it."""
        values = [self.exif.tags.get("Orientation", "")]
        if self._kind is not Kind.AVIF:  # its own boxes decide, and Pillow hands them over as EXIF
            values += [packet.text("tiff:Orientation") for packet in self.packets]
        return next((int(value) for value in values if value in tuple("12345678")), 1)

    @property
    def is_adobe_rgb(self) -> bool:
        """Cameras say so in EXIF instead of including the profile."""
        return self.exif.tags.get("InteroperabilityIndex") == "R03"

    def metadata(self) -> Metadata:
        if not (self.packets or self._iptc or self.exif.tags or self.exif.windows_keywords or self.damaged):
            return _BLANK
        # A record of removals in here is about XPKeywords alone, which can't be edited. Against the photo's
        # other files it would overrule a sidecar that was written later.
        gone = set(map(names.fold, distinct(e for packet in self.packets for e in packet.values(REMOVED))))
        windows = [word for word in distinct(self.exif.windows_keywords) if names.fold(word) not in gone]
        legacy = [word for records in self._iptc for word in iptc.keywords(records)]
        date = max(map(iptc.date_created, self._iptc), key=len, default="")
        return replace(
            describe(self.packets, self.exif.tags, date),
            keywords=replace(read_keywords(self.packets, legacy, windows), removed=()),
            damaged=self.damaged,
            recognised=True,
        )


def _blocks(data: bytes, kind: Kind) -> Blocks:
    match kind:
        case Kind.JPEG:
            return Jpeg(data).blocks()
        case Kind.PNG:
            return png.blocks(data)
        case Kind.HEIF | Kind.AVIF:
            return heif.blocks(data, kind)
        case Kind.JXL:
            return jxl.blocks(data)
        case Kind.GIF:
            return web.gif_blocks(data)
        case Kind.WEBP:
            return web.webp_blocks(data)
        case Kind.TIFF | Kind.RAW if data.startswith(tiff.SIGNATURES):
            return tiff.blocks(data)
        case _ if data.startswith(b"HEAP", 6):  # CRW has no place for XMP, so ExifTool appends it
            _, start, rest = data.rpartition(b"<?xpacket begin")
            return Blocks(exif=data, xmp=[start + rest] if start else [])
        case _:
            return Blocks(exif=data)


def _trimmed(packet: bytes) -> bytes:
    """Without what writers leave after the end, and the control characters that they copy in from EXIF."""
    if packet.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0", b"\0<")):  # UTF-16
        return packet
    return packet.partition(b"<?xpacket end")[0].translate(_CONTROLS_TO_SPACES).strip()
