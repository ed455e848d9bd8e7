"""What many verbs share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate

import click

from phototagger import Library, PhotoList

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
query = click.option("-q", "--query", default="", help="Only photos that match this query.")
photos = click.argument("paths", metavar="[PHOTOS]...", nargs=-1, type=Path)
confidence = click.option(
    "-c", "--min-confidence", type=click.FloatRange(0, 1), help="Hide less likely ones; 0 shows all."
)


def top(default: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "-n", "--top", type=click.IntRange(0), default=default, show_default=True, help="How many."
    )


def with_library(verb: Callable[Concatenate[Library, ...], None]) -> Callable[..., None]:
    @wraps(verb)
    def run(**arguments: Any) -> None:
        with click.get_current_context().obj() as library:
            verb(library, **arguments)

    return run


def listing(verb: Callable[[Library, bool], None]) -> click.Group:
    """A noun with verbs of its own. Alone, it runs this one."""

    @click.group(verb.__name__, help=verb.__doc__, invoke_without_command=True)
    @as_json
    @click.pass_context
    def noun(ctx: click.Context, as_json: bool) -> None:
        if ctx.invoked_subcommand is None:
            with_library(verb)(as_json=as_json)

    return noun


def chosen(library: Library, paths: tuple[Path, ...], query: str) -> tuple[Path, ...] | PhotoList:
    if bool(paths) == bool(query.strip()):
        raise click.UsageError("Name some photos, or give --query, but not both.")
    return paths or library.photos(query)
