"""Verbs that read folders and write files."""

from pathlib import Path

import click

from phototagger import Library, make_sample
from phototagger.cli import options
from phototagger.cli.options import with_library
from phototagger.cli.output import finish_with, progress_bar, say, show, show_changes, show_json, warn


@click.command()
@click.argument("folder", required=False, type=Path)
@options.as_json
@with_library
def index(library: Library, folder: Path | None, as_json: bool) -> None:
    """Add a folder, or rescan all of them."""
    _index(library, folder, as_json)


@click.command()
@click.argument("folder", required=False, type=Path)
@with_library
def sample(library: Library, folder: Path | None) -> None:
    """Make a folder of partly keyworded sample photos, and add it."""
    with progress_bar() as progress:
        folder = make_sample(folder, progress)
    say(f"The sample photos are in {folder}")
    _index(library, folder, as_json=False)


def _index(library: Library, folder: Path | None, as_json: bool) -> None:
    with progress_bar() as progress:
        report = library.index(folder, progress)
    if as_json:
        show_json(report)
    else:
        counts = f"{report.added:,} added, {report.changed:,} changed, {report.moved:,} moved"
        say(f"{counts}, {report.offline:,} gone offline; {len(library.photos()):,} in the library.")
    if report.removals:
        warn(f"Other programs took off {report.removals:,} keywords. To see them, run: phototagger removals")
    finish_with(report.problems)


@click.command()
@click.option(
    "--embed", is_flag=True, help="Write inside the originals where that is safe; Lightroom needs it."
)
@click.option("--dry-run", is_flag=True, help="Only list what would change.")
@options.as_json
@with_library
def write(library: Library, embed: bool, dry_run: bool, as_json: bool) -> None:
    """Write pending keywords to sidecars."""
    with progress_bar() as progress:
        report = library.write_keywords(embed, progress, dry_run=dry_run)
    if as_json:
        show_json(report)
    else:
        for edit in report.edits:
            say(edit.path, *(f"+{tag}" for tag in edit.added), *(f"-{tag}" for tag in edit.removed))
        for note in report.not_embedded:
            warn(f"{note.path}: its keywords went to a sidecar. {note.reason}")
        say(f"Files {'to write' if dry_run else 'written'}: {len(report.edits):,}")
    finish_with(report.problems)


@click.command()
@options.as_json
@with_library
def problems(library: Library, as_json: bool) -> None:
    """List the files that couldn't be read or written."""
    show(
        library.problems(), as_json, lambda problem: [problem.path, problem.reason], "There are no problems."
    )


@click.command()
@click.option("--restore", is_flag=True, help="Put them all back.")
@click.option("--dismiss", is_flag=True, help="Clear the list.")
@options.as_json
@with_library
def removals(library: Library, restore: bool, dismiss: bool, as_json: bool) -> None:
    """List the keywords that other programs took off photos."""
    show(library.removals(), as_json, lambda removal: [removal.tag, removal.photo.path], "There are none.")
    if restore:
        library.restore_removals()
    elif dismiss:
        library.dismiss_removals()


@click.command()
@click.argument("file", type=Path)
@with_library
def export(library: Library, file: Path) -> None:
    """Save all tags and decisions to a .csv or .json file."""
    library.export_tags(file)


@click.command("import")
@click.argument("file", type=Path)
@with_library
def import_(library: Library, file: Path) -> None:
    """Take in tags and decisions from an exported .json file."""
    report = library.import_tags(file)
    show_changes(report.changes)
    finish_with(report.problems)


@options.listing
def folders(library: Library, as_json: bool) -> None:
    """List folders with their photo and offline counts, or change them."""
    show(library.folders, as_json, lambda folder: [folder.photos, folder.offline, folder.path])


@folders.command()
@click.argument("folder", type=Path)
@with_library
def remove(library: Library, folder: Path) -> None:
    """Take a folder out of the library. Nothing on disk is touched."""
    show_changes(library.folders.remove(folder))


@folders.command()
@click.argument("old", type=Path)
@click.argument("new", type=Path)
@with_library
def relocate(library: Library, old: Path, new: Path) -> None:
    """Say where a folder is now, and scan it there."""
    show_changes(library.folders.relocate(old, new))
    _index(library, new, as_json=False)


@folders.command()
@click.argument("folder", required=False, type=Path)
@with_library
def forget_missing(library: Library, folder: Path | None) -> None:
    """Take offline photos out of the library."""
    show_changes(library.folders.forget_missing(folder))


COMMANDS = [index, sample, write, problems, removals, export, import_, folders]
