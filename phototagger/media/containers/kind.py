"""What a file is, by its contents: exports and downloads often have the wrong suffix."""

from enum import Enum

from phototagger.errors import UnreadableFile
from phototagger.media.containers import tiff
from phototagger.media.formats import RAW_SUFFIXES


class Kind(Enum):
    JPEG = "JPEG"
    PNG = "PNG"
    TIFF = "TIFF"
    WEBP = "WEBP"
    GIF = "GIF"
    AVIF = "AVIF"
    HEIF = "HEIF"
    JXL = "JXL"
    RAW = "RAW"


_SIGNATURES = {
    b"\xff\xd8\xff": Kind.JPEG,
    b"\x89PNG\r\n\x1a\n": Kind.PNG,
    b"GIF87a": Kind.GIF,
    b"GIF89a": Kind.GIF,
    b"\0\0\0\x0cJXL ": Kind.JXL,
    b"FUJIFILM": Kind.RAW,
    b"FOVb": Kind.RAW,
    b"\0MRM": Kind.RAW,
    b"IIRO": Kind.RAW,
    b"IIRS": Kind.RAW,
    b"MMOR": Kind.RAW,
    b"IIU\0": Kind.RAW,
    b"II\x1a\0\0\0HEAP": Kind.RAW,
}
_BRANDS = {b"crx ": Kind.RAW, b"avif": Kind.AVIF, b"avis": Kind.AVIF, b"mif1": Kind.HEIF, b"msf1": Kind.HEIF,
           b"heic": Kind.HEIF, b"heix": Kind.HEIF}  # fmt: skip


def kind_of(data: bytes, suffix: str) -> Kind:
    if not data:
        raise UnreadableFile("The file is empty.")
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return Kind.WEBP
    if data[4:8] == b"ftyp":
        brands = data[8 : min(int.from_bytes(data[:4]), 256)]
        for brand, kind in _BRANDS.items():
            if brand in brands:
                return kind
    if suffix in RAW_SUFFIXES:  # some old ones have no signature at all
        return Kind.RAW
    if data.startswith(tiff.SIGNATURES):
        return Kind.RAW if tiff.holds_raw(data) else Kind.TIFF
    if data.startswith(b"\xff\x0a"):
        return Kind.JXL
    raise UnreadableFile("It is not a photo in any supported format.")
