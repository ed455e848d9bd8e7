"""Keywords as text: paths of levels, compared in NFC and without case."""

import re
import unicodedata

from phototagger.errors import BadInput

SEPARATOR = "|"
MAX_LENGTH = 1000
MAX_LEVELS = 32
MACHINE_ROOTS = frozenset({"auto", "st"})  # digiKam's and STAG's

_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def printable(text: str) -> str:
    """In NFC, without control characters or spaces around it."""
    return unicodedata.normalize("NFC", _NOT_XML.sub(" ", text)).strip()


def tidy(text: str) -> str:
    """The path in NFC, without control characters, empty levels or spaces around levels. May be empty."""
    return SEPARATOR.join(filter(None, map(str.strip, printable(text).split(SEPARATOR))))


def checked(text: str) -> str:
    """`tidy`, for a keyword that the user gives."""
    path = tidy(text)
    if not path:
        raise BadInput("A keyword can't be empty.")
    if not within_limits(path):
        raise BadInput(f"A keyword can have at most {MAX_LENGTH} characters and {MAX_LEVELS} levels.")
    if is_internal(path):
        raise BadInput("Keywords under “darktable” are that program's own bookkeeping; choose another name.")
    return path


def within_limits(path: str) -> bool:
    return len(path) <= MAX_LENGTH and path.count(SEPARATOR) < MAX_LEVELS


def fold(text: str) -> str:
    """What two spellings of one keyword have in common."""
    return unicodedata.normalize("NFC", text.casefold())


def levels(path: str) -> list[str]:
    return path.split(SEPARATOR)


def leaf(path: str) -> str:
    return path.rpartition(SEPARATOR)[2]


def parent(path: str) -> str:
    """Empty at the top level."""
    return path.rpartition(SEPARATOR)[0]


def lineage(path: str) -> list[str]:
    """The path's ancestors from the top, then the path itself."""
    parts = levels(path)
    return [SEPARATOR.join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def is_internal(path: str) -> bool:
    """darktable's bookkeeping: hidden, never learnt from, and kept on write."""
    return fold(path).startswith("darktable" + SEPARATOR)


def is_machine_made(path: str) -> bool:
    """Another program's guess: shown, but never learnt from."""
    return SEPARATOR in path and fold(levels(path)[0]) in MACHINE_ROOTS
