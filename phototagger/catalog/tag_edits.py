"""Undoable edits of the keyword tree and of the decisions on photos."""

from collections.abc import Iterable

from phototagger import names
from phototagger.catalog import tags
from phototagger.catalog.journal import Field, Step
from phototagger.catalog.schema import REJECTED, UNKNOWN
from phototagger.catalog.session import as_list
from phototagger.errors import BadInput, NotFound
from phototagger.plugin_api import Ints, Origin

_PAIRS = "json_each(?2) e LEFT JOIN decisions d ON d.tag_id = ?1 AND d.photo_id = e.value"
_UNDECIDED = f"SELECT ?1, e.value, ?3 FROM {_PAIRS} WHERE ifnull(d.state, 0) = 0"


def create(step: Step, path: str) -> int:
    ids = tags.lineage(step.session, path)
    step.set(Field.TAG_LISTED, "SELECT value, 0, 1 FROM json_each(?)", as_list(ids))
    return ids[-1]


def give(step: Step, path: str, photos: Ints, origin: Origin) -> None:
    """A photo that has the tag keeps its origin."""
    cells = f"SELECT ?1, e.value, ?3 FROM {_PAIRS} WHERE ifnull(d.state, 0) <= 0"
    step.set(Field.DECISION, cells, create(step, path), as_list(photos), origin)


def take(step: Step, path: str, photos: Ints) -> None:
    """Taking back an accepted suggestion is a rejection; taking off any other tag says nothing."""
    if tag := tags.find(step.session, path):
        cells = (
            f"SELECT ?1, e.value, iif(d.state = ?3, {REJECTED}, {UNKNOWN}) FROM {_PAIRS} WHERE d.state > 0"
        )
        step.set(Field.DECISION, cells, tag.id, as_list(photos), Origin.ACCEPTED)


def reject(step: Step, path: str, photos: Ints) -> None:
    tag = tags.lineage(step.session, path)[-1]
    step.set(Field.DECISION, f"SELECT ?, value, {REJECTED} FROM json_each(?)", tag, as_list(photos))


def accept_undecided(step: Step, path: str, photos: Ints) -> None:
    step.set(Field.DECISION, _UNDECIDED, create(step, path), as_list(photos), Origin.ACCEPTED)


def reject_undecided(step: Step, path: str, photos: Ints) -> None:
    step.set(Field.DECISION, _UNDECIDED, tags.lineage(step.session, path)[-1], as_list(photos), REJECTED)


def confirm(step: Step, path: str, photos: Ints) -> None:
    cells = f"SELECT ?1, e.value, ?3 FROM {_PAIRS} WHERE d.state > 0"
    step.set(Field.DECISION, cells, existing(step, path).id, as_list(photos), Origin.CONFIRMED)


def existing(step: Step, path: str) -> tags.Tag:
    tag = tags.find(step.session, path)
    if not (tag and tag.listed):
        raise NotFound(f"There is no keyword “{path}”.")
    return tag


def delete(step: Step, path: str) -> None:
    """With its children, and every decision on them."""
    _clear(step, tags.subtree(step.session, existing(step, path).path))


def transfer(step: Step, source: str, target: str) -> None:
    """Rename, move or merge: `target` takes over all that hangs on `source` and on its children."""
    source = existing(step, source).path
    moving = tags.subtree(step.session, source)
    if names.fold(source) == names.fold(target):
        respelt = names.SEPARATOR.join([*names.levels(source)[:-1], names.leaf(target)])
        for tag in moving:
            step.set_one(Field.TAG_PATH, tag.id, _rebased(tag.path, source, respelt))
        return
    if names.fold(source) in map(names.fold, names.lineage(target)):
        raise BadInput(f"“{source}” can't go inside itself.")
    # Parents go first and are emptied at once: when a keyword moves up, its child may land where it was.
    for tag in moving:
        path = names.checked(_rebased(tag.path, source, target))
        heir = (
            adopt(step, path, tag.synonyms, tag.exported)
            if tag.listed
            else tags.lineage(step.session, path)[-1]
        )
        carry_decisions(step, "?1", "d.photo_id", "d.tag_id = ?2", heir, tag.id)
        _clear(step, [tag])


def adopt(step: Step, path: str, synonyms: Iterable[str], exported: bool) -> int:
    """Create the keyword or, if it is there, add to its synonyms."""
    old = tags.find(step.session, path)
    tag = create(step, path)
    if synonyms:
        describe(step, tag, [*(old.synonyms if old else ()), *synonyms])
    if not exported and not (old and old.listed):
        step.set_one(Field.TAG_EXPORTED, tag, False)
    return tag


def describe(step: Step, tag: int, synonyms: Iterable[str]) -> None:
    step.set_one(Field.TAG_SYNONYMS, tag, tags.encode_synonyms(synonyms))


def carry_decisions(step: Step, to_tag: str, to_photo: str, which: str, *parameters: object) -> None:
    """Copy the decisions `d` onto other pairs. Having a tag beats a rejection, which beats not knowing."""
    step.set(
        Field.DECISION,
        f"""SELECT {to_tag}, {to_photo}, d.state FROM decisions d
            LEFT JOIN decisions o ON o.tag_id = {to_tag} AND o.photo_id = {to_photo}
            WHERE {which} AND d.state != 0 AND (ifnull(o.state, 0) = 0 OR (o.state < 0 AND d.state > 0))""",
        *parameters,
    )


def _clear(step: Step, doomed: list[tags.Tag]) -> None:
    ids = as_list(tag.id for tag in doomed)
    step.set(
        Field.DECISION, "SELECT tag_id, photo_id, 0 FROM decisions, json_each(?) WHERE tag_id = value", ids
    )
    for field, blank in ((Field.TAG_LISTED, 0), (Field.TAG_SYNONYMS, "[]"), (Field.TAG_EXPORTED, 1)):
        step.set(field, "SELECT value, 0, ? FROM json_each(?)", blank, ids)


def _rebased(path: str, source: str, target: str) -> str:
    return names.SEPARATOR.join([target, *names.levels(path)[len(names.levels(source)) :]])
