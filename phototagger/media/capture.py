"""When, where and with what a photo was taken, and its rating, from whichever standard has them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from phototagger import names
from phototagger.media.metadata import Metadata
from phototagger.media.xmp import Packet

_DATE = re.compile(
    r"\s*(\d{4})(?:[-:/.]?(\d\d?)(?:[-:/.]?(\d\d?)(?:[T :]+(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d))?)?)?)?(?!\d)",
    re.ASCII,
)
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)(?:/(\d+))?", re.ASCII)
_MAX_NAME = 200


def describe(packets: Sequence[Packet], exif: Mapping[str, str], iptc_date: str = "") -> Metadata:
    """Everything but the keywords. A value that makes no sense gives way to the next source."""

    def xmp(name: str) -> str:
        return next(filter(None, (packet.text(name) for packet in packets)), "")

    def tag(name: str) -> str:
        return exif.get(name, "")

    dates = (
        tag("DateTimeOriginal"),
        xmp("exif:DateTimeOriginal"),
        xmp("photoshop:DateCreated"),
        iptc_date,
        tag("DateTimeDigitized"),
        xmp("xmp:CreateDate"),
        xmp("exif:DateTimeDigitized"),
    )
    ratings = map(_rating, (xmp("xmp:Rating"), tag("Rating")))
    lenses = tag("LensModel"), xmp("exifEX:LensModel"), xmp("aux:Lens"), tag("MakerLens")
    gps = "GPSLatitude", "GPSLatitudeRef", "GPSLongitude", "GPSLongitudeRef"
    return Metadata(
        rating=next((rating for rating in ratings if rating is not None), None),
        taken=next(filter(None, map(_date, dates)), None),
        camera=_camera(tag("Make"), tag("Model")) or _camera(xmp("tiff:Make"), xmp("tiff:Model")),
        lens=next(filter(None, map(_lens, lenses)), ""),
        position=_position(*map(tag, gps)) or _position(*(xmp(f"exif:{name}") for name in gps)),
    )


def _date(text: str) -> datetime | None:
    if not (match := _DATE.match(text)):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
    with suppress(ValueError):
        date = datetime(year, month or 1, day or 1)
        with suppress(ValueError):
            return date.replace(hour=hour, minute=minute, second=min(second, 59))
        return date
    return None


def _rating(text: str) -> int | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return int(value + 1.5) - 1 if -1 <= value <= 5 else None


def _name(text: str) -> str:
    """One line of plain text. A bar is no separator here: Sigma has it in its lens names."""
    return " ".join(" | ".join(names.levels(names.tidy(text[:_MAX_NAME]))).split())


def _camera(make: str, model: str) -> str:
    """As people say it: "NIKON D850", not "NIKON CORPORATION NIKON D850"."""
    make, model = _name(make), _name(model)
    if not model or not make:
        return model or make
    if any(word.casefold() in make.casefold().split() for word in model.split()[:1]):
        return model
    brand = (
        make.split()[0].rstrip(",") if re.search(r"(?i)\b(co|corp\w*|company|ltd|inc|ag)\b", make) else make
    )
    return f"{brand} {model}"


def _lens(text: str) -> str:
    """Empty for what cameras write when they don't know: "----", "0.0 mm f/0.0", "(65535)", "n/a"."""
    name = _name(text)
    return "" if re.fullmatch(r"(?i)[-0. mf/]*|\(?\d+\)?|n/a|none|unknown.*", name) else name


def _position(latitude: str, north: str, longitude: str, east: str) -> tuple[float, float] | None:
    lat, lon = _degrees(latitude, north), _degrees(longitude, east)
    if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180 or lat == lon == 0:  # zeros mean no fix
        return None
    return lat, lon


def _degrees(text: str, reference: str) -> float | None:
    """From "33/1 27/1 668/100" (EXIF), "33,27.11S" (XMP) or "33.4518" (Apple's XMP)."""
    if not (parts := _NUMBER.findall(text)[:3]):
        return None
    value = sum(float(top) / (float(bottom or 1) or 1) / 60.0**n for n, (top, bottom) in enumerate(parts))
    negative = text.startswith("-") or text[-1] in "SWsw" or reference.upper().startswith(("S", "W"))
    return -value if negative else value
