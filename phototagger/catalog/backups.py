"""Copies of the catalogue: one for each of the last days it was changed, and one before each migration."""

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

from phototagger.catalog import schema
from phototagger.catalog.connection import connect, damaged, plain_errors
from phototagger.errors import BadInput, DamagedLibrary, NotFound, StorageError

DAYS_KEPT = 7
REFRESH_SECONDS = 3600


def folder_of(catalog: Path) -> Path:
    return catalog.with_name("backups")


def listing(catalog: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder_of(catalog).glob("*.db"), key=os.path.getmtime, reverse=True)


def is_due(catalog: Path) -> bool:
    """If the newest backup is an hour old, and the catalogue has changed since."""
    backed_up = max(map(os.path.getmtime, listing(catalog)), default=0)
    parts = (part.stat() for part in (catalog, Path(f"{catalog}-wal")) if part.exists())
    changed = any(part.st_size and part.st_mtime > backed_up for part in parts)
    return changed and time.time() - backed_up > REFRESH_SECONDS


def make(connection: sqlite3.Connection, catalog: Path, name: str | None = None) -> Path:
    """A copy that fails its check never replaces a good one."""
    target = folder_of(catalog) / f"{name or f'day-{date.today()}'}.db"
    try:
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            with closing(connect(draft := Path(scratch, "draft"))) as copy:
                connection.backup(copy)
                _verify(copy, catalog)
            os.replace(draft, target)
        for old in sorted(target.parent.glob("day-*.db"))[:-DAYS_KEPT]:
            old.unlink()
    except OSError as error:
        raise StorageError(f"The backup can't be saved in {target.parent}: {error.strerror}.") from error
    return target


def refuse_if_lost(catalog: Path) -> None:
    """Starting afresh would soon push the backups of the lost catalogue out."""
    if not (catalog.exists() and catalog.stat().st_size) and listing(catalog):
        raise damaged(catalog, "it is missing or empty")


def restore(catalog: Path, backup: Path | None = None) -> Path:
    """Put a backup, by default the newest sound one, in the catalogue's place, which is kept beside it."""
    if backup is None:
        backup = next(filter(_is_sound, listing(catalog)), None)
        if backup is None:
            raise NotFound(f"There is no usable backup in {folder_of(catalog)}.")
    elif not (backup.is_file() and _is_sound(backup)):
        raise BadInput(f"{backup} is not a sound backup of a catalogue.")
    _refuse_if_open(catalog)
    draft = Path(shutil.copyfile(backup, catalog.with_suffix(".restoring")))
    aside = Path(tempfile.mkdtemp(prefix=f"replaced-{datetime.now():%Y-%m-%d}-", dir=catalog.parent))
    for part in catalog.parent.glob(f"{catalog.name}*"):
        part.rename(aside / part.name)
    os.replace(draft, catalog)
    return backup


def _refuse_if_open(catalog: Path) -> None:
    if not catalog.exists():
        return
    with closing(sqlite3.connect(catalog, timeout=0, isolation_level=None)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StorageError("The library is open. Close it everywhere, then restore.") from error


def _verify(connection: sqlite3.Connection, path: Path) -> None:
    verdict, application = connection.execute(
        "SELECT * FROM pragma_quick_check(1), pragma_application_id"
    ).fetchall()[0]
    if verdict != "ok" or application != schema.APPLICATION_ID:
        raise damaged(path, "it fails its integrity check")


def _is_sound(backup: Path) -> bool:
    try:
        with plain_errors(backup), closing(connect(backup)) as connection:
            _verify(connection, backup)
    except DamagedLibrary:
        return False
    return True
