"""The list of files that couldn't be read or written."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from phototagger.catalog import folders
from phototagger.catalog.session import Session
from phototagger.values import Problem

Activity = Literal["read", "write"]


def listing(session: Session) -> list[Problem]:
    rows = session.rows("SELECT DISTINCT path, reason FROM problems ORDER BY path")
    found = [Problem(folders.as_path(path), reason) for path, reason in rows]
    covered = {folder: folders.is_covered(session, folder) for folder in {each.path.parent for each in found}}
    return [each for each in found if covered[each.path.parent] or folders.is_covered(session, each.path)]


def replace(
    session: Session, activity: Activity, found: Iterable[Problem], under: Iterable[Path] | None
) -> None:
    """Make `found` the problems under those folders, or everywhere. Changes nothing if they are the same."""
    source = "SELECT path, reason FROM problems WHERE activity = ?"
    if under is None:
        old = set(session.rows(source, activity))
    else:
        sql = f"{source} AND {folders.WITHIN}"
        old = {row for folder in under for row in session.rows(sql, activity, *folders.bounds(folder))}
    new = {os.fsencode(each.path): each.reason.encode(errors="replace").decode() for each in found}.items()
    session.run_many(
        "DELETE FROM problems WHERE activity = ? AND path = ?", ((activity, p) for p, _ in old - new)
    )
    session.run_many(
        "INSERT OR REPLACE INTO problems VALUES (?, ?, ?)", ((p, activity, r) for p, r in new - old)
    )
