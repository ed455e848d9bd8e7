"""Verbs that list photos and suggestions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from phototagger import Library, Match, PhotoList, Suggestion
from phototagger.cli import options
from phototagger.cli.options import with_library
from phototagger.cli.output import progress_bar, show, show_json

fold = click.option("--fold-bursts", is_flag=True, help="List one photo of each burst.")


@click.command()
@click.argument("words", metavar="[QUERY]...", nargs=-1)
@click.option("--sort", type=click.Choice(["date", "name", "rating"]), default="date")
@click.option("--reverse", is_flag=True)
@click.option("--limit", type=click.IntRange(0), help="At most this many.")
@options.as_json
@with_library
def photos(
    library: Library, words: tuple[str, ...], sort: str, reverse: bool, limit: int | None, as_json: bool
) -> None:
    """List photos and their keywords, as in: photos -- tag:Birds -tag:Tern 'rating:>=4'"""
    found = library.photos(" ".join(words), sort=sort, descending=reverse)[:limit]
    show(
        found,
        as_json,
        lambda photo: [photo.path, *photo.tags],
        "No photos match. Add some with: index FOLDER",
    )


@click.command()
@click.argument("photo", type=Path)
@click.argument("output", type=click.File("xb", lazy=True))
@with_library
def thumbnail(library: Library, photo: Path, output: Any) -> None:
    """Save a photo's thumbnail as a new JPEG file."""
    library.thumbnail(photo).save(output, "JPEG", quality=92)


@click.command()
@click.argument("paths", metavar="PHOTOS...", nargs=-1, required=True, type=Path)
@click.option("--unlike", multiple=True, type=Path, help="A counter-example; may be repeated.")
@click.option("--by", type=click.Choice(["subject", "look"]), default="subject", show_default=True)
@options.top(20)
@options.query
@fold
@options.as_json
@with_library
def similar(library: Library, as_json: bool, **arguments: Any) -> None:
    """Find photos like these, which may lie outside the library."""
    _show_matches(library.similar(**arguments), as_json)


@click.command()
@click.argument("words", metavar="DESCRIPTION...", nargs=-1, required=True)
@options.top(20)
@options.query
@options.as_json
@with_library
def search(library: Library, words: tuple[str, ...], top: int, query: str, as_json: bool) -> None:
    """Find photos by description, in any language that the model knows."""
    _show_matches(library.search(" ".join(words), top, query=query), as_json)


@click.command()
@options.photos
@options.query
@options.top(5)
@options.confidence
@options.as_json
@with_library
def suggest(library: Library, paths: tuple[Path, ...], query: str, as_json: bool, **arguments: Any) -> None:
    """Suggest keywords for photos."""
    _show_suggestions(library, library.suggest(options.chosen(library, paths, query), **arguments), as_json)


@click.command()
@click.argument("tag", metavar="KEYWORD")
@options.top(60)
@options.confidence
@options.query
@fold
@options.as_json
@with_library
def candidates(library: Library, as_json: bool, **arguments: Any) -> None:
    """List the likeliest photos for a keyword."""
    _show_suggestions(library, library.candidates(**arguments), as_json)


@click.command()
@click.argument("tag", metavar="KEYWORD")
@click.argument("path", metavar="PHOTO", type=Path)
@options.top(6)
@options.as_json
@with_library
def why(library: Library, as_json: bool, **arguments: Any) -> None:
    """List the tagged photos behind a suggestion."""
    _show_matches(library.why(**arguments), as_json)


@click.command()
@options.top(100)
@options.query
@options.as_json
@with_library
def doubtful(library: Library, as_json: bool, **arguments: Any) -> None:
    """List tags that the model doubts, with the chance that each is right."""
    _show_suggestions(library, library.doubtful(**arguments), as_json, "No tag is doubted.")


@click.command()
@options.query
@options.confidence
@options.as_json
@with_library
def queue(library: Library, as_json: bool, **arguments: Any) -> None:
    """List keywords by how many confident candidates wait."""
    waiting = [{"candidates": count, "tag": tag} for tag, count in library.review_queue(**arguments)]
    show(waiting, as_json, lambda row: list(row.values()), "Nothing waits for review.")


@click.command()
@options.query
@options.as_json
@with_library
def shoots(library: Library, query: str, as_json: bool) -> None:
    """List photos by shoot."""
    _show_groups(library.shoots(query), as_json)


@click.command()
@options.query
@options.as_json
@with_library
def bursts(library: Library, query: str, as_json: bool) -> None:
    """List runs of alike photos taken moments apart."""
    _show_groups(library.bursts(query), as_json)


@click.command()
@options.query
@options.as_json
@with_library
def duplicates(library: Library, query: str, as_json: bool) -> None:
    """List exact and near duplicates. Nothing is deleted."""
    with progress_bar() as progress:
        found = library.duplicates(query, progress)
    if as_json:
        show_json(found)
    else:
        rows = (
            (number, "exact" if group.exact else "near", photo.path)
            for number, group in enumerate(found, 1)
            for photo in group.photos
        )
        show(rows, False, list, "There are none.")


def _show_matches(found: Iterable[Match], as_json: bool) -> None:
    show(
        found,
        as_json,
        lambda m: [f"{m.score:.3f}", m.photo.path, *(p.path for p in m.burst)],
        "Nothing found.",
    )


def _show_suggestions(library: Library, found: list[Suggestion], as_json: bool, empty: str = "") -> None:
    if not found and library.learnt_at is None:
        empty = "Nothing has been learnt yet. Tag some photos, then run: phototagger train"
    empty = empty or "Nothing is likely enough. To see weaker suggestions, add: --min-confidence 0"
    show(
        found,
        as_json,
        lambda s: [f"{s.confidence:.2f}", s.tag, s.photo.path, *(p.path for p in s.burst)],
        empty,
    )


def _show_groups(groups: list[PhotoList], as_json: bool) -> None:
    if as_json:
        show_json(groups)
    else:
        numbered = ((number, photo.path) for number, group in enumerate(groups, 1) for photo in group)
        show(numbered, False, list, "There are none.")


COMMANDS = [
    photos,
    thumbnail,
    similar,
    search,
    suggest,
    candidates,
    why,
    doubtful,
    queue,
    shoots,
    bursts,
    duplicates,
]
