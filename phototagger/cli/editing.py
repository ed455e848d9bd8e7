"""Verbs that decide on tags, and those that learn from the decisions."""

from collections.abc import Callable
from pathlib import Path

import click

from phototagger import Changes, Library
from phototagger.cli import options
from phototagger.cli.options import with_library
from phototagger.cli.output import progress_bar, say, show_changes, show_json, show_table


def _decision(name: str, call: Callable[..., Changes], summary: str) -> click.Command:
    @click.command(name, help=summary)
    @click.argument("keyword")
    @options.photos
    @options.query
    @with_library
    def decide(library: Library, keyword: str, paths: tuple[Path, ...], query: str) -> None:
        show_changes(call(library, keyword, options.chosen(library, paths, query)))

    return decide


@click.command()
@click.option("-c", "--min-confidence", type=click.FloatRange(0, 1), default=0.8, show_default=True)
@options.query
@click.option("--dry-run", is_flag=True, help="Only say what would be accepted.")
@with_library
def accept_all(library: Library, min_confidence: float, query: str, dry_run: bool) -> None:
    """Accept every suggestion above a confidence, as one undo step."""
    with progress_bar() as progress:
        batch = library.confident(min_confidence, query=query, progress=progress)
    for each in batch.suggestions:
        say(len(each.photos), f"{each.confidence:.2f}", each.tag)
    if batch.count:
        say(f"{batch.count:,} for {batch.photos:,} photos; about {batch.precision:.0%} should be right.")
    show_changes(Changes() if dry_run else library.accept_all(batch))


@click.command()
@with_library
def undo(library: Library) -> None:
    """Take back the last edit."""
    show_changes(library.undo(), "Undone: ")


@click.command()
@with_library
def redo(library: Library) -> None:
    """Make the last undone edit again."""
    show_changes(library.redo(), "Redone: ")


@click.command()
@click.option("--full", is_flag=True, help="Refit from scratch, however little has changed.")
@with_library
def train(library: Library, full: bool) -> None:
    """Learn from the tags and decisions so far."""
    with progress_bar() as progress:
        library.train(full, progress)
    say("Up to date." if library.learnt_at else "There is nothing to learn from yet: tag some photos first.")


@click.command()
@click.option("--suggester", metavar="NAME", help="Another back end than the one in use.")
@options.confidence
@options.as_json
@with_library
def evaluate(library: Library, suggester: str | None, min_confidence: float | None, as_json: bool) -> None:
    """Measure precision and recall on held-out shoots of this library."""
    with progress_bar() as progress:
        card = library.evaluate(suggester, min_confidence, progress)
    if as_json:
        show_json(card)
        return
    show_table(
        ["Keyword", "Examples", "Suggested", "Precision", "Recall"],
        ([k.tag, k.examples, k.suggested, _share(k.precision), _share(k.recall)] for k in card.keywords),
    )
    say(
        f"{card.suggester} on {card.photos:,} photos, holding out {card.held_out}, at confidence "
        f"{card.min_confidence:g}: precision {_share(card.precision)}, recall {_share(card.recall)}"
    )


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"


COMMANDS = [
    _decision("tag", Library.add_tag, "Add a keyword to photos. Write levels as Birds|Tern."),
    _decision("untag", Library.remove_tag, "Take a keyword off photos."),
    _decision("accept", Library.accept, "Accept a suggested keyword for photos."),
    _decision("reject", Library.reject, "Say that a keyword is wrong for photos."),
    _decision("confirm", Library.confirm, "Keep a doubted keyword on photos."),
    *(accept_all, undo, redo, train, evaluate),
]
