"""Splits query text into terms. Any text parses, so a half-typed query is never a syntax error."""

import re
from typing import NamedTuple

from phototagger.errors import BadInput

FIELDS = ("tag", "folder", "rating", "date", "camera", "lens", "ext")
FLAGS = ("untagged", "offline", "unwritten")
MAX_LENGTH = 10_000
MAX_TERMS = 100

_TERM = re.compile(
    rf"""(?P<negated>-(?=\S))?
         (?:(?P<field>(?a:{"|".join(FIELDS)})):\s*)?
         (?: "(?P<quoted>(?:[^"]|"")*)"?
           | [“„](?P<curly>[^“”]*)[“”]?
           | (?P<bare>\S+)
           | (?<=[:\s])$ )""",
    re.VERBOSE | re.IGNORECASE,
)


class Term(NamedTuple):
    field: str
    """One of `FIELDS` or `FLAGS`, or empty for a plain word."""
    value: str
    negated: bool = False


def quote(value: str) -> str:
    """The value as it must stand in a query to mean itself."""
    if re.fullmatch(r"[\w<>=/.][\w<>=/.|-]*", value) and value.lower() not in FLAGS:
        return value
    return '"' + value.replace('"', '""') + '"'


def parse(query: str) -> list[Term]:
    if len(query) > MAX_LENGTH:
        raise BadInput(f"A query can have at most {MAX_LENGTH} characters.")
    terms = [term for match in _TERM.finditer(query) if (term := _term(match))]
    if len(terms) > MAX_TERMS:
        raise BadInput(f"A query can have at most {MAX_TERMS} words and filters.")
    return terms


def _term(match: re.Match[str]) -> Term | None:
    field, negated, bare = (match["field"] or "").lower(), bool(match["negated"]), match["bare"] or ""
    if not field and bare.lower() in FLAGS:
        return Term(bare.lower(), "", negated)
    value = bare or match["curly"] or (match["quoted"] or "").replace('""', '"')
    return Term(field, value, negated) if value.strip() else None
