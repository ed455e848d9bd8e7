"""One transaction, with the few shapes of query that the catalogue needs."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from phototagger.plugin_api import Ints

EACH = "(SELECT value FROM json_each(?))"
"""Stands for a list of any length; pass `as_list` of it."""


def as_list(values: Iterable[Any]) -> str:
    return json.dumps(values.tolist() if isinstance(values, np.ndarray) else list(values))


class Session:
    """Bulk reads come back as one row: stepping through many would queue for the GIL at each."""

    def __init__(self, connection: sqlite3.Connection, writing: bool = False) -> None:
        self.connection = connection
        self.revision: int = self.value("SELECT revision FROM library") + writing
        """The revision being read, or being made."""
        self._changes_before = connection.total_changes

    @property
    def has_changes(self) -> bool:
        return self.connection.total_changes != self._changes_before

    def run(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.executemany(sql, rows)

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self.run(sql, *parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def columns(self, expressions: Sequence[str], source: str, *parameters: Any) -> list[list[Any]]:
        selected = ", ".join(f"json_group_array({expression})" for expression in expressions)
        return [
            json.loads(column) for column in self.rows(f"SELECT {selected} FROM {source}", *parameters)[0]
        ]

    def integers(self, expressions: Sequence[str], source: str, *parameters: Any) -> list[Ints]:
        selected = ", ".join(f"ifnull(group_concat({expression}), '')" for expression in expressions)
        columns = self.rows(f"SELECT {selected} FROM {source}", *parameters)[0]
        return [np.fromstring(column, np.int64, sep=",") for column in columns]
