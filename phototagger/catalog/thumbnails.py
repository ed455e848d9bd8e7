"""Thumbnails, in a file of their own beside the catalogue. It is only a cache: if damaged, it starts anew."""

import hashlib
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
from filelock import FileLock

from phototagger.catalog.connection import connect, plain_errors
from phototagger.catalog.session import EACH, as_list
from phototagger.errors import DamagedLibrary
from phototagger.plugin_api import Ints

Result = TypeVar("Result")
log = logging.getLogger(__name__)

_SETUP = """
PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS thumbnails (
    pixels INTEGER NOT NULL UNIQUE, digest INTEGER NOT NULL, jpeg BLOB NOT NULL
);
"""


def digest(jpeg: bytes) -> int:
    """Never 0, which stands for no picture."""
    return int.from_bytes(hashlib.sha256(jpeg).digest()[:8], signed=True) | 1


class ThumbnailStore:
    def __init__(self, directory: Path) -> None:
        self._path = directory / "thumbnails.db"
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, pixels: Iterable[int]) -> dict[int, bytes]:
        """Those that are there and whole."""
        sql = f"SELECT pixels, digest, jpeg FROM thumbnails WHERE pixels IN {EACH}"
        wanted = as_list(pixels)
        rows = self._use(lambda connection: connection.execute(sql, [wanted]).fetchall())
        return {key: jpeg for key, stored, jpeg in rows if isinstance(jpeg, bytes) and digest(jpeg) == stored}

    def put(self, thumbnails: dict[int, bytes]) -> None:
        rows = [(pixels, digest(jpeg), jpeg) for pixels, jpeg in thumbnails.items()]

        def insert(connection: sqlite3.Connection) -> None:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.executemany("INSERT OR REPLACE INTO thumbnails VALUES (?, ?, ?)", rows)

        if rows:
            self._use(insert)

    def stored(self) -> Ints:
        sql = "SELECT ifnull(group_concat(pixels), '') FROM thumbnails"
        return np.fromstring(
            self._use(lambda connection: connection.execute(sql).fetchall())[0][0], np.int64, sep=","
        )

    def discard(self, pixels: Ints) -> None:
        sql = f"DELETE FROM thumbnails WHERE pixels IN {EACH}"
        if len(pixels):
            self._use(lambda connection: connection.execute(sql, [as_list(pixels)]))

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _use(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        with self._lock:
            try:
                return self._attempt(action)
            except DamagedLibrary:
                log.warning("%s was damaged and is being rebuilt", self._path)
                self._disconnect()
                for part in self._path.parent.glob(f"{self._path.name}*"):
                    part.unlink()
                return self._attempt(action)

    def _attempt(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        with plain_errors(self._path):
            if self._connection is None:
                self._connection = connect(self._path)
                with FileLock(
                    self._path.with_suffix(".lock")
                ):  # SQLite won't wait to change the journal mode
                    self._connection.executescript(_SETUP)
            return action(self._connection)

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
