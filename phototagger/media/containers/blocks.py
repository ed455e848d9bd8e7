"""A file's metadata, cut out but not yet parsed."""

from dataclasses import dataclass, field

CUT_SHORT = "The file is cut short."


@dataclass
class Blocks:
    exif: bytes = b""
    """Anything that exiv2 can open."""
    xmp: list[bytes] | None = None
    """The main packet first. None leaves finding it to exiv2."""
    iptc: list[bytes] = field(default_factory=list)
    damaged: str = ""
    """Why some may be missing."""
