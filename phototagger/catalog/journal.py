"""Undo and redo. Every edit is a list of cells, each with its value before and after."""

from enum import Enum
from typing import Any

from phototagger.catalog import tags
from phototagger.catalog.session import Session

STEPS_KEPT = 1000


class Field(Enum):
    """A column that users edit. The names are stored."""

    DECISION = "decisions", "state"
    TAG_LISTED = "tags", "listed"
    TAG_PATH = "tags", "path"
    TAG_SYNONYMS = "tags", "synonyms"
    TAG_EXPORTED = "tags", "exported"
    PHOTO_FORGOTTEN = "photos", "forgotten"
    PHOTO_FOLDER = "photos", "folder_id"
    ROOT_STATE = "roots", "state"
    SEARCH = "searches", "search"

    def __init__(self, table: str, column: str) -> None:
        self.table, self.column = table, column
        self.is_cell = "t.tag_id = c.a AND t.photo_id = c.b" if table == "decisions" else "t.id = c.a"


class Step:
    """One undo step in the making. It leaves no trace, and keeps the redo history, if it changes nothing."""

    def __init__(self, session: Session, label: str) -> None:
        self.session = session
        self.label = label
        self._id: int = session.value("SELECT ifnull(max(id), 0) + 1 FROM steps")

    def set(self, field: Field, cells: str, *parameters: Any) -> None:
        """`cells` selects (id, 0, new value) or, for decisions, (tag id, photo id, new state)."""
        session, wanted = self.session, f"WITH c(a, b, after) AS ({cells})"
        if field is Field.DECISION:
            before, source = "ifnull(t.state, 0)", f"c LEFT JOIN decisions t ON {field.is_cell}"
        else:
            before, source = f"t.{field.column}", f"c JOIN {field.table} t ON {field.is_cell}"
        differing = f"FROM {source} WHERE {before} IS NOT c.after"
        if not session.value(f"{wanted} SELECT 1 {differing} LIMIT 1", *parameters):
            return
        self._begin()
        change = session.run("INSERT INTO changes VALUES (NULL, ?, ?)", self._id, field.name).lastrowid
        session.run(
            f"{wanted} INSERT OR IGNORE INTO cells SELECT {change}, c.a, c.b, {before}, c.after {differing}",
            *parameters,
        )
        _apply(session, change, field, "before", "after")

    def set_one(self, field: Field, row: int, value: Any) -> None:
        self.set(field, "SELECT ?, 0, ?", row, value)

    def _begin(self) -> None:
        if self.session.run("INSERT OR IGNORE INTO steps VALUES (?, ?, 0)", self._id, self.label).rowcount:
            self.session.run(
                "DELETE FROM steps WHERE undone OR id <= "
                "(SELECT id FROM steps WHERE NOT undone ORDER BY id DESC LIMIT 1 OFFSET ?)",
                STEPS_KEPT,
            )


def next_step(session: Session, undone: bool) -> tuple[int, str] | None:
    """The id and label of the step that redo (if `undone`) or undo would take."""
    order = "ASC" if undone else "DESC"
    rows = session.rows(f"SELECT id, label FROM steps WHERE undone = ? ORDER BY id {order} LIMIT 1", undone)
    return rows[0] if rows else None


def travel(session: Session, forwards: bool) -> str:
    """Redo or undo one step. Returns its label, which is empty if there was none."""
    if (step := next_step(session, undone=forwards)) is None:
        return ""
    step_id, label = step
    changes = session.rows("SELECT id, field FROM changes WHERE step_id = ? ORDER BY id", step_id)
    old, new = ("before", "after") if forwards else ("after", "before")
    for change, field in changes if forwards else reversed(changes):
        _apply(session, change, Field[field], old, new)
    session.run("UPDATE steps SET undone = ? WHERE id = ?", not forwards, step_id)
    tags.list_those_in_use(session)
    return label


def _apply(session: Session, change: int | None, field: Field, old: str, new: str) -> None:
    """A cell that a scan has changed since keeps its newer value."""
    if field is Field.DECISION:
        session.run(
            f"""INSERT INTO decisions (tag_id, photo_id, state, revision)
                SELECT a, b, {new}, ?1 FROM cells WHERE change_id = ?2
                ON CONFLICT DO UPDATE SET state = excluded.state, revision = ?1
                WHERE state =
                    (SELECT {old} FROM cells WHERE change_id = ?2 AND a = tag_id AND b = photo_id)""",
            session.revision,
            change,
        )
        return
    session.run(
        f"""UPDATE {field.table} AS t SET {field.column} = c.{new}, revision = ? FROM cells c
            WHERE c.change_id = ? AND {field.is_cell} AND t.{field.column} IS c.{old}""",
        session.revision,
        change,
    )
    if field is Field.TAG_PATH:
        session.run(
            """UPDATE decisions SET dirty = 1
               WHERE in_files AND tag_id IN (SELECT a FROM cells WHERE change_id = ?)""",
            change,
        )
    elif field.table in ("photos", "roots"):
        session.run("UPDATE folders SET signature = NULL")  # the next scan must look at them again
