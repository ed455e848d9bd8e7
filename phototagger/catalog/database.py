"""The catalogue file: one writer, any number of readers, from any thread."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from phototagger.catalog import backups, migrations
from phototagger.catalog.connection import connect, plain_errors
from phototagger.catalog.session import Session
from phototagger.errors import StorageError

log = logging.getLogger(__name__)

FILE_NAME = "catalog.db"


class Database:
    def __init__(self, directory: Path) -> None:
        self.path = directory / FILE_NAME
        self.was_changed = False
        self._lock = threading.RLock()
        self._open_write: tuple[int, Session] | None = None
        self._idle_readers: list[sqlite3.Connection] = []
        self._closed = False
        with plain_errors(self.path):
            backups.refuse_if_lost(self.path)
            self._writer = connect(self.path)
            try:
                migrations.bring_up_to_date(self._writer, self.path)
            except BaseException:
                self._writer.close()
                raise

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that is durable on leaving. Inside another on this thread, a part of that one."""
        with self._lock, plain_errors(self.path):
            self._check_open()
            if self._open_write:
                with self._transaction("SAVEPOINT part", "RELEASE part", "ROLLBACK TO part", "RELEASE part"):
                    yield self._open_write[1]
                return
            with self._transaction("BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"):
                session = Session(self._writer, writing=True)
                self._open_write = threading.get_ident(), session
                try:
                    yield session
                finally:
                    self._open_write = None
                if session.has_changes:
                    session.run("UPDATE library SET revision = ?", session.revision)
                    self.was_changed = True

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside `write`."""
        return (open_write := self._open_write) is not None and open_write[0] == threading.get_ident()

    @contextmanager
    def read(self, committed: bool = False) -> Iterator[Session]:
        """One consistent moment, with this thread's unfinished write unless `committed`."""
        if self.is_writing and not committed:
            assert self._open_write
            yield self._open_write[1]
            return
        self._check_open()
        with plain_errors(self.path):
            try:
                connection = self._idle_readers.pop()
            except IndexError:
                connection = connect(self.path)
            try:
                connection.execute("BEGIN")
                yield Session(connection)
            finally:
                connection.rollback()
                self._idle_readers.append(connection)
                if self._closed:
                    self._close_readers()

    def back_up(self) -> Path:
        with plain_errors(self.path), closing(connect(self.path)) as connection:
            return backups.make(connection, self.path)

    def back_up_if_due(self) -> None:
        try:
            if backups.is_due(self.path):
                self.back_up()
        except StorageError as error:
            log.warning("No backup was made: %s", error)

    def close(self) -> None:
        with self._lock:
            self._closed, self.was_changed = True, False
            self._close_readers()
            self._writer.close()

    @contextmanager
    def _transaction(self, begin: str, commit: str, *roll_back: str) -> Iterator[None]:
        self._writer.execute(begin)
        try:
            yield
            self._writer.execute(commit)
        except BaseException:
            if self._writer.in_transaction:  # SQLite rolls back by itself on a full disk
                for statement in roll_back:
                    self._writer.execute(statement)
            raise

    def _check_open(self) -> None:
        if self._closed:
            raise StorageError("The library is closed.")

    def _close_readers(self) -> None:
        readers, self._idle_readers = self._idle_readers, []
        for connection in readers:
            connection.close()
