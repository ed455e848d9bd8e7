"""Everything that reaches the terminal. Names and keywords are printed as text, never obeyed."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any, TypeVar

import click

from phototagger import Changes, PhotoList, Problem, Progress

Item = TypeVar("Item")

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Exit(IntEnum):
    FAILED = 1
    USAGE = 2
    PROBLEMS = 3
    STORAGE = 4
    UNAVAILABLE = 5
    INTERRUPTED = 130


def plain(value: object) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(value))


def say(*cells: object) -> None:
    click.echo("\t".join(map(plain, cells)))


def warn(message: str) -> None:
    click.echo(plain(message), err=True)


def show(
    items: Iterable[Item], as_json: bool, cells: Callable[[Item], Sequence[object]], empty: str = ""
) -> None:
    """A line of tab-separated cells for each item, or one JSON array."""
    if as_json:
        show_json(list(items))
        return
    shown = False
    for item in items:
        say(*cells(item))
        shown = True
    if empty and not shown:
        warn(empty)


def show_json(value: object) -> None:
    click.echo(json.dumps(_jsonable(value), indent=1))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(headings[0], *(Column(heading, justify="right") for heading in headings[1:]), box=None)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console().print(table)


def show_changes(changes: Changes, verb: str = "") -> None:
    say(f"{verb}{changes.label}" if changes else "Nothing changed.")


def finish_with(problems: Sequence[Problem]) -> None:
    for problem in problems:
        warn(f"{problem.path}: {problem.reason}")
    if problems:
        sys.exit(Exit.PROBLEMS)


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """Only on a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = progress.Progress.get_default_columns()[1:]
    stage = progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(stage, *columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)

        def update(now: Progress) -> None:
            if now.stage != bar.tasks[0].description:
                bar.reset(task, description=now.stage)
            bar.update(task, completed=now.done, total=now.total or None)

        yield update


def _jsonable(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _jsonable(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "_asdict"):
        return _jsonable(value._asdict())
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | PhotoList):
        return list(map(_jsonable, value))
    if isinstance(value, datetime):
        return value.isoformat()
    return os.fspath(value) if isinstance(value, os.PathLike) else value
