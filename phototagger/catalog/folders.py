"""Folders that hold photos, and the roots that scans start from."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from phototagger import names
from phototagger.catalog import tag_edits
from phototagger.catalog.journal import Field, Step
from phototagger.catalog.session import EACH, Session, as_list
from phototagger.errors import NotFound
from phototagger.values import Folder

SCANNED, LEFT_OUT = 1, -1
WITHIN = "(path = ? OR (path >= ? AND path < ?))"
"""Takes `bounds`."""


def bounds(folder: Path) -> tuple[bytes, bytes, bytes]:
    inside = os.path.join(os.fsencode(folder), b"")
    return os.fsencode(folder), inside, inside[:-1] + bytes([inside[-1] + 1])


def as_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def searchable(name: str) -> str:
    return names.fold(os.fsencode(name).decode(errors="replace"))


def find(session: Session, folder: str | Path) -> int | None:
    found: int | None = session.value("SELECT id FROM folders WHERE path = ?", os.fsencode(folder))
    return found


def ensure(session: Session, folder: Path) -> int:
    if found := find(session, folder):
        return found
    search = _search_text(folder)
    return (
        session.run("INSERT INTO folders VALUES (NULL, ?, ?, NULL)", os.fsencode(folder), search).lastrowid
        or 0
    )


def within(session: Session, folder: Path) -> dict[Path, int]:
    rows = session.rows(f"SELECT path, id FROM folders WHERE {WITHIN}", *bounds(folder))
    return {as_path(path): folder_id for path, folder_id in rows}


def named(session: Session, text: str) -> list[int]:
    """For a filter: those at or below an absolute path or a run of whole names, or else of partial ones."""
    if os.path.isabs(text := os.path.expanduser(text)) and (found := within(session, Path(text).resolve())):
        return list(found.values())
    part = searchable(text.replace(os.sep, "/").strip("/"))
    tops = [_search_text(root) for root in roots(session)]
    ids, paths = session.columns(["id", "search"], "folders WHERE instr(search, ?)", part)

    def matching(needle: str) -> list[int]:
        """What lies above a root doesn't count alone, or folder:home would match everything in /home."""
        above = (max((t.rfind("/", 0, -1) for t in tops if path.startswith(t)), default=0) for path in paths)
        ends = (path.rfind(needle) + len(needle) if needle in path else 0 for path in paths)
        return [folder for folder, start, end in zip(ids, above, ends, strict=True) if end > start + 1]

    return matching(f"/{part}/") or matching(part)


def signatures(session: Session, folder: Path) -> dict[Path, bytes | None]:
    rows = session.rows(f"SELECT path, signature FROM folders WHERE {WITHIN}", *bounds(folder))
    return {as_path(path): signature for path, signature in rows}


def sign(session: Session, signed: Iterable[tuple[Path, bytes | None]]) -> None:
    session.run_many(
        "UPDATE folders SET signature = ?1 WHERE path = ?2 AND signature IS NOT ?1",
        ((signature, os.fsencode(folder)) for folder, signature in signed),
    )


def roots(session: Session, state: int = SCANNED) -> list[Path]:
    return [
        as_path(path)
        for (path,) in session.rows("SELECT path FROM roots WHERE state = ? ORDER BY path", state)
    ]


def root_of(session: Session, folder: Path) -> Path | None:
    """The nearest marked folder at or above it, unless that one is left out."""
    for above in (folder, *folder.parents):
        if state := session.value("SELECT state FROM roots WHERE path = ?", os.fsencode(above)):
            return above if state == SCANNED else None
    return None


def is_covered(session: Session, folder: Path) -> bool:
    return root_of(session, folder) is not None


def add_root(
    session: Session, folder: Path, reaches: Callable[[Path, Path], bool] = Path.is_relative_to
) -> None:
    """Not an undo step. `reaches` says whether a scan of its second argument comes to its first."""
    root = root_of(session, folder)
    if root and reaches(folder, root):
        return
    for marked in roots(session) + roots(session, LEFT_OUT):
        if marked.is_relative_to(folder) and reaches(marked, folder):
            session.run("UPDATE roots SET state = 0 WHERE path = ?", os.fsencode(marked))
    if not ((root := root_of(session, folder)) and reaches(folder, root)):
        session.run("UPDATE roots SET state = ? WHERE id = ?", SCANNED, _root_id(session, folder))


def retire_root_if_empty(session: Session, folder: Path) -> bool:
    """For a root that is gone from disk, once its photos have all been found elsewhere."""
    ids = as_list(within(session, folder).values())
    if session.value(f"SELECT 1 FROM photos WHERE NOT forgotten AND folder_id IN {EACH} LIMIT 1", ids):
        return False
    session.run("UPDATE roots SET state = 0 WHERE path = ? AND state = ?", os.fsencode(folder), SCANNED)
    return True


def tree(session: Session) -> list[Folder]:
    """The roots, and every folder from there down to a photo."""
    tops = set(roots(session))
    photos, offline = Counter(dict.fromkeys(tops, 0)), Counter[Path]()
    for path, count, online in session.rows(
        """SELECT path, n, online FROM folders JOIN
           (SELECT folder_id, count(*) n, sum(online) online FROM photos WHERE NOT forgotten GROUP BY 1)
           ON id = folder_id"""
    ):
        chain = [folder := as_path(path), *folder.parents]
        depth = max((n for n, above in enumerate(chain) if above in tops), default=0)
        for above in chain[: depth + 1]:
            photos[above] += count
            offline[above] += count - online
    return [
        Folder(path, photos[path], offline[path], is_root=path.parent not in photos or path.parent == path)
        for path in sorted(photos, key=lambda path: [searchable(part) for part in path.parts])
    ]


def remove(step: Step, folder: Path) -> None:
    """Forget its photos, and leave it out of later scans."""
    ids = as_list(_known(step.session, folder).values())
    step.set(Field.PHOTO_FORGOTTEN, f"SELECT id, 0, 1 FROM photos WHERE folder_id IN {EACH}", ids)
    _unmark(step, folder)


def forget_offline(step: Step, folder: Path | None) -> None:
    cells = "SELECT id, 0, 1 FROM photos WHERE NOT online"
    if folder is None:
        step.set(Field.PHOTO_FORGOTTEN, cells)
    else:
        ids = as_list(_known(step.session, folder).values())
        step.set(Field.PHOTO_FORGOTTEN, f"{cells} AND folder_id IN {EACH}", ids)


def relocate(step: Step, old: Path, new: Path) -> None:
    """A photo that is already known at the new place takes over the old one's decisions."""
    session = step.session
    for folder, source in _known(session, old).items():
        target = ensure(session, new / folder.relative_to(old))
        for leaving, staying in session.rows(
            """SELECT p.id, q.id FROM photos p JOIN photos q ON q.folder_id = ? AND q.name = p.name
               WHERE p.folder_id = ? AND NOT p.forgotten AND NOT q.forgotten""",
            *(target, source),
        ):
            tag_edits.carry_decisions(step, "d.tag_id", "?1", "d.photo_id = ?2", staying, leaving)
            step.set_one(Field.PHOTO_FORGOTTEN, leaving, 1)
        cells = "SELECT id, 0, ? FROM photos WHERE folder_id = ? AND NOT forgotten"
        step.set(Field.PHOTO_FOLDER, cells, target, source)
    left_out = [folder for folder in roots(session, LEFT_OUT) if folder.is_relative_to(old)]
    _unmark(step, old)
    if not is_covered(session, new):
        step.set_one(Field.ROOT_STATE, _root_id(session, new), SCANNED)
    for folder in left_out:
        step.set_one(Field.ROOT_STATE, _root_id(session, new / folder.relative_to(old)), LEFT_OUT)


def _unmark(step: Step, folder: Path) -> None:
    step.set(Field.ROOT_STATE, f"SELECT id, 0, 0 FROM roots WHERE {WITHIN}", *bounds(folder))
    if is_covered(step.session, folder):
        step.set_one(Field.ROOT_STATE, _root_id(step.session, folder), LEFT_OUT)


def _known(session: Session, folder: Path) -> dict[Path, int]:
    found = within(session, folder)
    if not found and folder not in roots(session):
        raise NotFound(f"{folder} is not a folder of this library.")
    return found


def _root_id(session: Session, folder: Path) -> int:
    session.run("INSERT OR IGNORE INTO roots (path) VALUES (?)", os.fsencode(folder))
    return int(session.value("SELECT id FROM roots WHERE path = ?", os.fsencode(folder)))


def _search_text(folder: Path) -> str:
    return searchable(f"/{folder.as_posix().strip('/')}/")
