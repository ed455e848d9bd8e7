"""Opening SQLite files, and saying plainly what went wrong with one."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from phototagger.errors import DamagedLibrary, StorageError

BUSY_SECONDS = 60

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened; check its permissions",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program keeps it locked",
}


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


def damaged(path: Path, cause: str) -> DamagedLibrary:
    return DamagedLibrary(
        f"The catalogue {path} is damaged ({cause}) and has been left as it is. "
        f'To go back to its latest backup, run: phototagger --library "{path.parent}" restore',
        path.parent,
    )


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE:
            raise damaged(path, str(error)) from error
        if code in _CAUSES:
            raise StorageError(f"{path} can't be used: {_CAUSES[code]}.") from error
        raise
