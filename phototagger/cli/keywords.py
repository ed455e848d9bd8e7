"""Verbs for the keyword tree and for saved searches."""

from pathlib import Path

import click

from phototagger import Library
from phototagger.cli import options
from phototagger.cli.options import with_library
from phototagger.cli.output import show, show_changes


@options.listing
def keywords(library: Library, as_json: bool) -> None:
    """List keywords with their photo counts and synonyms, or change them."""
    show(library.keywords, as_json, lambda keyword: [keyword.photos, keyword.path, *keyword.synonyms])


@keywords.command()
@click.argument("keyword")
@with_library
def create(library: Library, keyword: str) -> None:
    """Add a keyword to the tree."""
    show_changes(library.keywords.create(keyword))


@keywords.command()
@click.argument("keyword")
@click.argument("name")
@with_library
def rename(library: Library, keyword: str, name: str) -> None:
    """Give a keyword's last level another name."""
    show_changes(library.keywords.rename(keyword, name))


@keywords.command()
@click.argument("keyword")
@click.argument("parent", default="")
@with_library
def move(library: Library, keyword: str, parent: str) -> None:
    """Put a keyword under PARENT, or at the top."""
    show_changes(library.keywords.move(keyword, parent))


@keywords.command()
@click.argument("keyword")
@click.argument("into")
@with_library
def merge(library: Library, keyword: str, into: str) -> None:
    """Give a keyword's photos, rejections and children to another."""
    show_changes(library.keywords.merge(keyword, into))


@keywords.command()
@click.argument("keyword")
@with_library
def delete(library: Library, keyword: str) -> None:
    """Delete a keyword and its children from every photo."""
    show_changes(library.keywords.delete(keyword))


@keywords.command()
@click.argument("keyword")
@click.argument("words", nargs=-1)
@with_library
def synonyms(library: Library, keyword: str, words: tuple[str, ...]) -> None:
    """Set a keyword's synonyms; with no WORDS, clear them."""
    show_changes(library.keywords.set_synonyms(keyword, words))


@keywords.command()
@options.as_json
@with_library
def look_alikes(library: Library, as_json: bool) -> None:
    """List pairs that look like two spellings of one thing, the rarer first."""
    show(
        library.keywords.look_alikes(),
        as_json,
        lambda pair: [pair.merge, pair.keep, pair.reason],
        "None found.",
    )


@keywords.command("import")
@click.argument("file", type=Path)
@with_library
def import_(library: Library, file: Path) -> None:
    """Add the keywords of a list in Lightroom's text format."""
    show_changes(library.keywords.import_list(file))


@keywords.command()
@click.argument("file", type=Path)
@with_library
def export(library: Library, file: Path) -> None:
    """Save the tree in Lightroom's text format."""
    library.keywords.export_list(file)


@options.listing
def searches(library: Library, as_json: bool) -> None:
    """List saved searches, or save, run or delete one."""
    show(library.searches, as_json, lambda search: [search.name, search.query, search.description])


@searches.command()
@click.argument("name")
@options.query
@click.option("--describe", default="", metavar="TEXT", help="Rank the photos by this description.")
@with_library
def save(library: Library, name: str, query: str, describe: str) -> None:
    """Save a search under a name."""
    show_changes(library.searches.save(name, query, describe))


@searches.command()
@click.argument("name")
@options.as_json
@with_library
def run(library: Library, name: str, as_json: bool) -> None:
    """List a saved search's photos."""
    search = library.searches[name]
    if search.description:
        found = library.photos_by_id(
            m.photo.id for m in library.search(search.description, query=search.query)
        )
    else:
        found = library.photos(search.query)
    show(found, as_json, lambda photo: [photo.path, *photo.tags], "No photos match.")


@searches.command("delete")
@click.argument("name")
@with_library
def delete_search(library: Library, name: str) -> None:
    """Delete a saved search."""
    show_changes(library.searches.delete(name))


COMMANDS = [keywords, searches]
