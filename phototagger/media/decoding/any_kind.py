"""The one way from a file of any kind to its picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PIL import Image, UnidentifiedImageError

from phototagger.errors import UnreadableFile
from phototagger.media.containers.kind import Kind
from phototagger.media.decoding import colour, jpeg
from phototagger.media.decoding.picture import Picture, too_large
from phototagger.media.embedded import Embedded


@contextmanager
def codec_failures() -> Iterator[None]:
    """Codecs work on bytes in memory, so whatever they raise is about the contents."""
    try:
        yield
    except UnreadableFile:
        raise
    except Image.DecompressionBombError as error:
        raise too_large() from error
    except MemoryError as error:
        raise UnreadableFile("There isn't enough memory to decode it.") from error
    except UnidentifiedImageError as error:
        raise UnreadableFile("Its header is damaged.") from error
    except Exception as error:
        detail = str(error).partition(". ")[0].strip(". \n")
        raise UnreadableFile(f"Its pixels are damaged or cut short: {detail}.") from error


def decode(data: bytes, kind: Kind, embedded: Embedded, side: int | None) -> Picture:
    """In full, or reduced as far as is cheap while the short side stays at least `side`."""
    match kind:
        case Kind.JPEG:
            picture = jpeg.decode(data, side, embedded.orientation)
            if embedded.is_adobe_rgb and not picture.profile:
                return replace(picture, profile=colour.adobe_rgb())
            return picture
        case Kind.RAW:
            from phototagger.media.decoding import raw

            return raw.decode(data, side, embedded.orientation)
        case Kind.HEIF:
            from phototagger.media.decoding import heif

            return heif.decode(data, side, embedded.orientation)
        case Kind.JXL:
            from phototagger.media.decoding import jxl

            return jxl.decode(data)
        case Kind.TIFF:
            from phototagger.media.decoding import tiff

            return tiff.decode(data, embedded.orientation)
        case _:
            from phototagger.media.decoding import common

            return common.decode(data, kind, embedded.orientation)
