"""One photo file, read once: its fingerprint, metadata, thumbnail and pixels."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Self

from PIL import Image

from phototagger.errors import UnreadableFile
from phototagger.media.containers import tiff
from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.containers.kind import Kind, kind_of
from phototagger.media.decoding import colour, jpeg
from phototagger.media.decoding.any_kind import codec_failures, decode
from phototagger.media.decoding.picture import Picture, Size, upright
from phototagger.media.embedded import Embedded
from phototagger.media.files import open_regular
from phototagger.media.metadata import Metadata

MAX_BYTES = 4 * 2**30
SHORT_SIDE = 256
_SHORT_SIDE_SLACK = 320  # up to here, resizing would cost more than it saves
_LONG_SIDE = 2048
_QUALITY = 90
_SMALL_JPEG_BYTES = 48_000
_SAMPLES, _SAMPLE_BYTES = 7, 4096


@dataclass(frozen=True)
class Preview:
    jpeg: bytes
    """The thumbnail: upright, sRGB, and the same bytes for the same pixels."""
    width: int
    height: int
    """Of the original, upright."""


class PhotoFile:
    """Raises `OSError` if the file can't be read, and `UnreadableFile` if it can't be understood."""

    def __init__(self, path: Path) -> None:
        self._suffix = os.path.splitext(path)[1].lower()
        self._file = open_regular(path)
        self._size = os.fstat(self._file.fileno()).st_size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def fingerprint(self) -> bytes:
        """Sixteen bytes that recognise the file after a move, without reading all of it."""
        digest = hashlib.sha256(self._size.to_bytes(8))
        if self._size <= _SAMPLES * _SAMPLE_BYTES:
            digest.update(self._data)
        else:
            for sample in range(_SAMPLES):
                self._file.seek((self._size - _SAMPLE_BYTES) * sample // (_SAMPLES - 1))
                digest.update(self._file.read(_SAMPLE_BYTES))
        return digest.digest()[:16]

    def metadata(self) -> Metadata:
        if self._kind is Kind.RAW and not (
            self._embedded.exif.tags or self._data.startswith(tiff.SIGNATURES)
        ):
            from phototagger.media.decoding.raw import is_raw

            if not is_raw(self._data):
                raise UnreadableFile("It is not a photo in any supported format.")
        return self._embedded.metadata()

    def preview(self) -> Preview:
        picture = self._picture(SHORT_SIDE)
        with codec_failures():
            size = _thumbnail_size(picture.image.size)
            return Preview(
                self._as_it_is(picture, size) or _encode(_render(picture, size)), *picture.upright_size
            )

    def image(self) -> Image.Image:
        """At full size, upright, in sRGB."""
        picture = self._picture(None)
        with codec_failures():
            return _render(picture, picture.image.size)

    @cached_property
    def _data(self) -> bytes:
        if self._size > MAX_BYTES:
            raise UnreadableFile(f"It is larger than the limit of {MAX_BYTES // 2**30} GB.")
        self._file.seek(0)
        return self._file.read(self._size)

    @cached_property
    def _kind(self) -> Kind:
        return kind_of(self._data, self._suffix)

    @cached_property
    def _embedded(self) -> Embedded:
        return Embedded(self._data, self._kind)

    def _picture(self, side: int | None) -> Picture:
        data, kind, embedded = self._data, self._kind, self._embedded
        with codec_failures():
            return decode(data, kind, embedded, side)

    def _as_it_is(self, picture: Picture, size: Size) -> bytes | None:
        """A small JPEG is its own thumbnail, with no loss and no encoding."""
        fits = self._kind is Kind.JPEG and picture.size == size and picture.orientation == 1
        if fits and colour.is_srgb(picture.image, picture.profile):
            stripped = Jpeg(self._data).pixels_only()
            return stripped if len(stripped) <= _SMALL_JPEG_BYTES else None
        return None


def open_thumbnail(data: bytes) -> Image.Image:
    with codec_failures():
        return colour.to_srgb(jpeg.load(jpeg.open_jpeg(data), None), None)


def _thumbnail_size(size: Size) -> Size:
    short, long = sorted(size)
    scale = min(1 if short <= _SHORT_SIDE_SLACK else SHORT_SIDE / short, _LONG_SIDE / long)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _render(picture: Picture, size: Size) -> Image.Image:
    """Shrinks first, so that colours and turning cost next to nothing."""
    image = colour.to_eight_bits(picture.image)
    if image.size != size:
        image = image.resize(size, Image.Resampling.HAMMING, reducing_gap=2)
    image = upright(colour.to_srgb(image, picture.profile), picture.orientation)
    image.info = {}  # or Pillow would save the original's comment, and callers might turn it again
    return image


def _encode(image: Image.Image) -> bytes:
    buffer = BytesIO()
    small = min(image.size) < SHORT_SIDE  # it has no detail to spare
    image.save(buffer, "JPEG", quality=95 if small else _QUALITY, subsampling="4:4:4" if small else "4:2:0")
    return buffer.getvalue()
