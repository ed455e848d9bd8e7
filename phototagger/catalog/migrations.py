"""Takes a catalogue from any released version to the current one."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from phototagger.catalog import backups, schema
from phototagger.catalog.connection import damaged
from phototagger.errors import NewerLibrary


def bring_up_to_date(connection: sqlite3.Connection, path: Path) -> None:
    connection.executescript(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -32000"
    )
    if _version(connection, path) == len(schema.MIGRATIONS):
        return
    with FileLock(path.with_suffix(".lock")):  # another process may be doing the same
        version = _version(connection, path)
        if 0 < version < len(schema.MIGRATIONS):
            backups.make(connection, path, name=f"version-{version}")
        connection.execute("PRAGMA journal_mode = WAL")
        try:
            connection.executescript("".join(_script(version)))
        except sqlite3.Error:
            connection.rollback()
            raise


def _script(version: int) -> Iterator[str]:
    yield "BEGIN IMMEDIATE;"
    yield from schema.MIGRATIONS[version:]
    yield f"; PRAGMA application_id = {schema.APPLICATION_ID};"
    yield f"PRAGMA user_version = {len(schema.MIGRATIONS)}; COMMIT;"


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version, application, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != schema.APPLICATION_ID:
        raise damaged(path, "it is another program's database")
    if version > len(schema.MIGRATIONS):
        raise NewerLibrary(
            f"The library in {path.parent} was saved by a newer phototagger (format {version}; "
            f"this one reads up to {len(schema.MIGRATIONS)}). Update phototagger to open it."
        )
    return int(version)
