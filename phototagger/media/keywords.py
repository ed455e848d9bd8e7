"""What one file says about keywords, and what a photo's files say together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from phototagger import names

# IPTC allows 64 bytes, and a writer that cuts between characters stops a little short of them.
_CUT_BYTES = 60


@dataclass(frozen=True)
class Keywords:
    """The keywords of one file, tidied, in the order found."""

    paths: tuple[str, ...] = ()
    """From hierarchical fields, darktable's own included."""
    flat: tuple[str, ...] = ()
    """Words that are no level of `paths`."""
    removed: tuple[str, ...] = ()
    """What a sidecar records as removed from the photo's other files."""
    inexact: tuple[str, ...] = ()
    """Those of `flat` that only IPTC has and that may be a cut or lossy copy of a word in another file."""


def combine(files: Iterable[Keywords]) -> dict[str, str]:
    """A photo's keywords from all its files, as {folded path: path}."""
    files = list(files)
    paths = [path for file in files for path in file.paths]
    taken = folded_levels(paths)
    removed: set[str] = set()
    for file in files:
        if file.removed:
            listed = set(map(names.fold, (*file.paths, *file.flat)))
            gone = set(map(names.fold, file.removed)) - listed
            removed |= gone
            taken |= folded_levels(gone) - listed  # or "Birds|Tern" would come back as a flat "Tern"

    words = [word for file in files for word in file.flat]
    if inexact := {word for file in files for word in file.inexact}:
        exact = {level for path in paths for level in names.levels(path)} | (set(words) - inexact)
        words = [word for word in words if not (word in inexact and is_copy(word, exact))]

    found: dict[str, str] = {}
    for path in paths + [word for word in words if names.fold(word) not in taken]:
        if not is_hidden(path) and (key := names.fold(path)) not in removed:
            found.setdefault(key, path)
    return found


def is_hidden(path: str) -> bool:
    """Never shown, and so never removed from a file either."""
    return names.is_internal(path) or not names.within_limits(path)


def folded_levels(paths: Iterable[str]) -> set[str]:
    return {level for path in paths for level in names.levels(names.fold(path))}


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    """Tidied, without empty ones, and each in its first spelling."""
    found: dict[str, str] = {}
    for path in filter(None, map(names.tidy, texts)):
        found.setdefault(names.fold(path), path)
    return tuple(found.values())


def may_be_copy(word: str) -> bool:
    """Whether an IPTC entry bears the marks of being cut short, or of an encoding without its letters."""
    return "?" in word or _may_be_cut(word)


def is_copy(word: str, originals: Iterable[str]) -> bool:
    """Whether an IPTC entry is what is left of one of `originals`."""
    pattern = re.compile(re.escape(word).replace(r"\?", r"[?\x80-\U0010ffff]"), re.IGNORECASE)
    return any(map(pattern.match if _may_be_cut(word) else pattern.fullmatch, originals))


def _may_be_cut(word: str) -> bool:
    return len(word.encode()) >= _CUT_BYTES
