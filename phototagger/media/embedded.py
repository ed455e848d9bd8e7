"""The metadata inside a photo file, of any kind."""

from dataclasses import replace

from phototagger import names
from phototagger.errors import UnreadableFile
from phototagger.media import iptc
from phototagger.media.capture import describe
from phototagger.media.containers import png, tiff
from phototagger.media.containers.blocks import Blocks
from phototagger.media.containers.boxes import riff_chunks
from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.containers.kind import Kind
from phototagger.media.exif import Exif, read_exif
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
        self._iptc = blocks.iptc
        try:
            if blocks.exif:
                self.exif = read_exif(blocks.exif)
        except UnreadableFile as error:
            # exiv2 doesn't know some old RAW formats, and those have no XMP to lose.
            if blocks.xmp is None and b"<x:xmpmeta" in data:
                self.damaged = str(error)
        for text in filter(None, map(_trimmed, [self.exif.xmp] if blocks.xmp is None else blocks.xmp)):
            try:
                self.packets.append(Packet(text))
            except UnreadableFile as error:
                self.damaged = str(error)

    @property
    def orientation(self) -> int:
        """As EXIF numbers it."""
        values = [self.exif.tags.get("Orientation", ""), *(p.text("tiff:Orientation") for p in self.packets)]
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
        case Kind.GIF:
            start = data.find(b"!\xff\x0bXMP DataXMP")
            return Blocks(xmp=[data[start + 14 :].partition(b"\x01\xff\xfe")[0]] if start >= 0 else [])
        case Kind.WEBP:
            chunks = dict(riff_chunks(data))
            cut = len(data) < 8 + int.from_bytes(data[4:8], "little")
            return Blocks(
                exif=bytes(chunks.get(b"EXIF", b"")).removeprefix(b"Exif\0\0"),
                xmp=[bytes(chunks.get(b"XMP ", b""))],
                damaged="The file is cut short." if cut else "",
            )
        case Kind.TIFF | Kind.RAW if data.startswith(tiff.SIGNATURES):
            return tiff.blocks(data)
        case _:
            return Blocks(exif=data)


def _trimmed(packet: bytes) -> bytes:
    """Without what writers leave after the end, and the control characters that they copy in from EXIF."""
    if packet.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0", b"\0<")):  # UTF-16
        return packet
    return packet.partition(b"<?xpacket end")[0].translate(_CONTROLS_TO_SPACES).strip()
