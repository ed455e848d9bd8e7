"""Turns a query into a condition on `photos`. The user's text only ever travels as parameters."""

from typing import Any

from phototagger import names
from phototagger.catalog import folders, tags
from phototagger.catalog.query import ranges
from phototagger.catalog.query.terms import Term, parse
from phototagger.catalog.schema import UNWRITTEN
from phototagger.catalog.session import EACH, Session, as_list

Condition = tuple[str, list[Any]]

_TAGGED = "id IN (SELECT photo_id FROM decisions WHERE state > 0)"
_TAGGED_WITH = f"id IN (SELECT photo_id FROM decisions WHERE state > 0 AND tag_id IN {EACH})"
_SAME_FORMAT = ({"jpg", "jpeg"}, {"tif", "tiff"}, {"heic", "heif", "hif"})


def condition(session: Session, query: str) -> Condition:
    clauses, parameters = ["1"], []
    for term in parse(query):
        clause, values = _condition(session, term)
        clauses.append(f"({clause}) IS NOT TRUE" if term.negated else f"({clause})")
        parameters += values
    return " AND ".join(clauses), parameters


def _condition(session: Session, term: Term) -> Condition:
    text = names.fold(term.value.encode(errors="replace").decode())
    match term.field:
        case "tag":
            return _TAGGED_WITH, [as_list(tags.named(session, names.tidy(term.value)))]
        case "folder":
            return f"folder_id IN {EACH}", [as_list(folders.named(session, term.value))]
        case "rating":
            return "rating >= ? AND rating < ?", [*ranges.ratings(term.value)]
        case "date":
            return "taken >= ? AND taken < ?", [*ranges.dates(term.value)]
        case "camera" | "lens":
            (known,) = session.columns([f"DISTINCT {term.field}"], "photos")
            return f"{term.field} IN {EACH}", [as_list(name for name in known if text in names.fold(name))]
        case "ext":
            suffix = text.lstrip("*.")
            suffixes = next((group for group in _SAME_FORMAT if suffix in group), {suffix})
            return " OR ".join("instr(search, ?)" for _ in suffixes), [f".{suffix}/" for suffix in suffixes]
        case "untagged":
            return f"NOT {_TAGGED}", []
        case "offline":
            return "NOT online", []
        case "unwritten":
            return f"id IN (SELECT photo_id FROM decisions WHERE {UNWRITTEN})", []
    return f"instr(search, ?) OR {_TAGGED_WITH}", [text, as_list(tags.containing(session, text))]
