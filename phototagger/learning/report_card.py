"""How well a suggester does on the user's own library. `dataclasses.asdict` makes these ready for JSON."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class KeywordScore:
    tag: str
    examples: int
    """How many photos in the library have it."""
    suggested: int
    """For how many held-out photos."""
    precision: float | None
    """None if it was never suggested."""
    recall: float | None
    """None if no held-out photo has it."""


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """The suggestions at this confidence or above."""

    confidence: float
    precision: float
    suggested: int


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Only a keyword that the photo has counts as right, so sparse keywording lowers precision."""

    suggester: str
    held_out: Literal["shoots", "photos"]
    photos: int
    """How many were held out and judged."""
    min_confidence: float
    precision: float | None
    """None if nothing was suggested."""
    recall: float
    keywords: tuple[KeywordScore, ...]
    """The commonest first."""
    curve: tuple[CurvePoint, ...]
    """By rising confidence, as far as there are suggestions."""
