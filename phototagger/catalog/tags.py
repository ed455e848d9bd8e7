"""The keyword tree. A tag's row stands for one path for good; `listed` says whether the user has it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from phototagger import names
from phototagger.catalog.session import EACH, Session, as_list

_WITHIN = "(key = ?1 OR (key > ?1 || '|' AND key < ?1 || '}'))"  # '}' follows '|'


class Tag(NamedTuple):
    id: int
    path: str
    listed: bool
    synonyms: tuple[str, ...]
    exported: bool


def _select(session: Session, condition: str, *parameters: object) -> list[Tag]:
    columns = session.columns(
        ["id", "path", "listed", "json(synonyms)", "exported"],
        f"(SELECT * FROM tags WHERE {condition} ORDER BY key)",
        *parameters,
    )
    return [
        Tag(tag, path, bool(listed), tuple(synonyms), bool(exported))
        for tag, path, listed, synonyms, exported in zip(*columns, strict=True)
    ]


def all_listed(session: Session) -> list[Tag]:
    return _select(session, "listed")


def find(session: Session, path: str) -> Tag | None:
    return next(iter(_select(session, "key = ?", names.fold(path))), None)


def subtree(session: Session, path: str) -> list[Tag]:
    """The tag and all below it, listed or not, parents first."""
    return _select(session, _WITHIN, names.fold(path))


def with_synonym(session: Session, word: str) -> list[Tag]:
    key = names.fold(word)
    return [
        tag for tag in _select(session, "synonyms != '[]' AND listed") if key in map(names.fold, tag.synonyms)
    ]


def meant_by(session: Session, path: str) -> str:
    """The path itself, unless it is nothing but one keyword's synonym."""
    tag = find(session, path)
    if not (tag and tag.listed) and len(owners := with_synonym(session, path)) == 1:
        return owners[0].path
    return path


def named(session: Session, text: str) -> list[int]:
    """For a filter: the keyword at that path, or else those with that ending or synonym; with children."""
    tag = find(session, text)
    if tag and tag.listed:
        found = [tag]
    else:
        ending = names.SEPARATOR + names.fold(text)
        found = _select(session, "listed AND substr(key, -length(?1)) = ?1", ending) + with_synonym(
            session, text
        )
    return [below.id for tag in found for below in subtree(session, tag.path)]


def containing(session: Session, word: str) -> list[int]:
    key = names.fold(word)
    (found,) = session.columns(["id"], "tags WHERE listed AND instr(key, ?)", key)
    for tag in _select(session, "synonyms != '[]' AND listed"):
        if any(key in names.fold(synonym) for synonym in tag.synonyms):
            found += [below.id for below in subtree(session, tag.path)]
    return found


def lineage(session: Session, path: str) -> list[int]:
    """The ids of the path's ancestors and of itself, adding unlisted rows for those that are new.

    A listed tag keeps the spelling that it has; an unlisted one takes this one.
    """
    ids: list[int] = []
    spelt = ""
    for level in names.levels(path):
        spelt = f"{spelt}{names.SEPARATOR}{level}" if ids else level
        key = names.fold(spelt)
        session.run(
            """INSERT INTO tags (parent_id, key, path, revision) VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET path = excluded.path, revision = excluded.revision
               WHERE NOT listed AND path != excluded.path""",
            *(ids[-1] if ids else None, key, spelt, session.revision),
        )
        tag, spelt = session.rows("SELECT id, path FROM tags WHERE key = ?", key)[0]
        ids.append(tag)
    return ids


def from_file(session: Session, path: str, listed: bool) -> int:
    """The id for a keyword that a file holds. Not an undo step."""
    if tag := session.value("SELECT id FROM tags WHERE key = ? AND listed >= ?", names.fold(path), listed):
        return int(tag)
    ids = lineage(session, path)
    if listed:
        _list(session, ids)
    return ids[-1]


def list_those_in_use(session: Session) -> None:
    """After undo or redo: a scan may since have put to use a tag that the step takes away."""
    (paths,) = session.columns(
        ["path"],
        """tags t WHERE NOT listed
           AND (revision = ?1 OR id IN (SELECT tag_id FROM decisions WHERE revision = ?1)
                OR id IN (SELECT parent_id FROM tags WHERE revision = ?1))
           AND (EXISTS (SELECT 1 FROM decisions WHERE tag_id = t.id AND state > 0)
                OR EXISTS (SELECT 1 FROM tags WHERE parent_id = t.id AND listed))""",
        session.revision,
    )
    for path in paths:
        _list(session, lineage(session, path))


def _list(session: Session, ids: list[int]) -> None:
    session.run(
        f"UPDATE tags SET listed = 1, revision = ? WHERE NOT listed AND id IN {EACH}",
        session.revision,
        as_list(ids),
    )


def encode_synonyms(synonyms: Iterable[str]) -> str:
    """Without repeats, keeping the first spelling of each."""
    first: dict[str, str] = {}
    for synonym in synonyms:
        first.setdefault(names.fold(synonym), synonym)
    return json.dumps(list(first.values()))
