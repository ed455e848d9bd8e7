"""EXIF and maker notes, through exiv2, which knows where every camera's RAW keeps them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import exiv2

from phototagger.errors import UnreadableFile

# exiv2's XMP parser has global state: from several threads at once it silently finds nothing.
_LOCK = threading.Lock()
exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

_KEYS = [
    (key.rpartition(".")[2], exiv2.ExifKey(f"Exif.{key}"))
    for key in (
        "Image.Make", "Image.Model", "Image.Orientation", "Image.Rating", "Photo.DateTimeOriginal",
        "Image.DateTimeOriginal", "Photo.DateTimeDigitized", "Photo.LensModel", "Iop.InteroperabilityIndex",
        "GPSInfo.GPSLatitude", "GPSInfo.GPSLatitudeRef", "GPSInfo.GPSLongitude", "GPSInfo.GPSLongitudeRef",
        "PanasonicRaw.Make", "PanasonicRaw.Model",
    )
]  # fmt: skip
_XP_KEYWORDS = exiv2.ExifKey("Exif.Image.XPKeywords")


class UnknownFormat(UnreadableFile):
    """A kind of file that exiv2 has no reader for, such as some old RAW."""


@dataclass(frozen=True)
class Exif:
    tags: dict[str, str] = field(default_factory=dict)
    """By EXIF's names, and "MakerLens" from the maker note."""
    windows_keywords: tuple[str, ...] = ()
    xmp: bytes = b""
    """The packet, for containers that only exiv2 can look into."""


def read_exif(data: bytes) -> Exif:
    """From a whole photo, or a bare EXIF block."""
    with _opened(data) as image:
        found = image.exifData()
        tags: dict[str, str] = {}
        for name, key in _KEYS:
            if name not in tags and (datum := found.findKey(key)) != found.end():
                tags[name] = _text(datum.toString())
        if "Make" in tags and (lens := exiv2.lensName(found)):
            tags["MakerLens"] = _text(lens.print(found))
        words = ""
        if (datum := found.findKey(_XP_KEYWORDS)) != found.end():
            encoded = bytes(int(number) & 0xFF for number in datum.toString().split())
            words = encoded.decode("utf-16", "ignore").partition("\0")[0]
        packet = image.xmpPacket().encode("utf-8", "surrogateescape")
        return Exif(tags, tuple(filter(None, words.split(";"))), packet)


def largest_preview(data: bytes) -> tuple[bytes, tuple[int, int]]:
    """With the size of the photo itself, which is zero if unknown."""
    with _opened(data) as image:
        manager = exiv2.PreviewManager(image)
        if not (previews := manager.getPreviewProperties()):
            raise UnreadableFile("It has no preview.")
        return bytes(manager.getPreviewImage(previews[-1]).data()), (image.pixelWidth(), image.pixelHeight())


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    with _LOCK:
        try:
            image = exiv2.ImageFactory.open(data)
            image.readMetadata()
            yield image
        except (exiv2.Exiv2Error, RuntimeError, ValueError, OverflowError, IndexError) as error:
            unknown = getattr(error, "code", None) == exiv2.ErrorCode.kerMemoryContainsUnknownImageType
            raise (UnknownFormat if unknown else UnreadableFile)(
                f"Its metadata can't be read: {error}."
            ) from error


def _text(value: str) -> str:
    return value.encode("utf-8", "surrogateescape").decode("utf-8", "replace").partition("\0")[0].strip()
