"""The values of `rating:` and `date:`: one value, a comparison, or a range."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta

from phototagger.catalog.photos import as_seconds
from phototagger.errors import BadInput

Span = tuple[float, float]
"""From the first up to, but not including, the second."""


def ratings(text: str) -> Span:
    try:
        return _span(text, _rating)
    except ValueError:
        raise BadInput(
            f"“{text}” is not a rating. Use -1 to 5, as in rating:4, rating:>=3 or rating:1..3."
        ) from None


def dates(text: str) -> Span:
    try:
        return _span(text, _period)
    except (ValueError, OverflowError):
        raise BadInput(
            f"“{text}” is not a date. "
            "Put the year first, as in date:2024, date:>=2024-06-30 or date:2024-06..2024-08."
        ) from None


def _span(text: str, read: Callable[[str], Span]) -> Span:
    if ".." in text:
        first, _, last = text.partition("..")
        low, high = read(first) if first else (-math.inf,) * 2, read(last) if last else (math.inf,) * 2
        return min(low[0], high[0]), max(low[1], high[1])
    value = text.lstrip("<>=")
    start, end = read(value)
    spans = {">=": (start, math.inf), ">": (end, math.inf), "<=": (-math.inf, end), "<": (-math.inf, start)}
    sign = text.removesuffix(value)
    if sign not in (*spans, "", "="):
        raise ValueError(sign)
    return spans.get(sign, (start, end))


def _rating(text: str) -> Span:
    if (stars := int(text)) not in range(-1, 6):
        raise ValueError(text)
    return stars, stars + 1


def _period(text: str) -> Span:
    if not re.fullmatch(r"\d{4}([-/.:]\d\d?){0,2}", text):
        raise ValueError(text)
    year, *rest = map(int, re.findall(r"\d+", text))
    month, day = (*rest, 1, 1)[:2]
    start = datetime(year, month, day)
    if len(rest) == 2:
        end = start + timedelta(days=1)
    elif rest:
        end = (start + timedelta(days=31)).replace(day=1)
    else:
        end = start.replace(year=year + 1)
    return as_seconds(start), as_seconds(end)
