"""Verbs for settings, plugins, the model and backups."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from phototagger import Library
from phototagger.cli import options
from phototagger.cli.options import with_library
from phototagger.cli.output import Exit, finish_with, progress_bar, say, show, show_json


@click.command()
@options.as_json
@with_library
def status(library: Library, as_json: bool) -> None:
    """Count photos, unwritten keywords and problems."""
    facts = {"library": library.directory, **asdict(library.status())}
    if as_json:
        show_json(facts)
    else:
        show(facts.items(), False, lambda fact: [fact[0], "-" if fact[1] is None else fact[1]])


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@with_library
def config(library: Library, name: str | None, value: str | None) -> None:
    """Show the settings, or save one. A plugin's parameter is named as in lrml.iterations."""
    if name is not None and value is not None:
        plugin, _, parameter = name.rpartition(".")
        if plugin:
            saved = library.settings.parameters
            library.configure(parameters=saved | {plugin: saved.get(plugin, {}) | {parameter: _value(value)}})
        else:
            library.configure(
                **{name: value.replace(",", " ").split() if name == "features" else _value(value)}
            )
    settings = asdict(library.settings)
    plugin = (name or "").partition(".")[0]
    if plugin and plugin not in settings:
        defaults = {each.name: each.default for each in library.plugins.parameters(plugin)}
        settings = {
            f"{plugin}.{key}": now for key, now in (defaults | settings["parameters"].get(plugin, {})).items()
        }
    for key, now in settings.items():
        if name in (None, key, key.partition(".")[0]):
            say(key, json.dumps(now, ensure_ascii=False))


def _value(text: str) -> Any:
    """A number, true or false; or else the text itself."""
    try:
        return json.loads(text)
    except ValueError:
        return text


@options.listing
def plugins(library: Library, as_json: bool) -> None:
    """List the extractors and back ends, or check one."""
    show(library.plugins, as_json, lambda each: [each.kind, each.name, each.description])
    finish_with(library.plugins.failures())


@plugins.command()
@click.argument("name")
@options.as_json
@with_library
def check(library: Library, name: str, as_json: bool) -> None:
    """Run the conformance checks on an extractor or back end."""
    results = library.plugins.check(name)
    show(
        results,
        as_json,
        lambda each: ["FAILED", each.name, each.failure] if each.failure else ["ok", each.name],
    )
    if any(each.failure for each in results):
        sys.exit(Exit.PROBLEMS)


@options.listing
def model(library: Library, as_json: bool) -> None:
    """Say whether the image model is there, or download it."""
    found = library.plugins.model()
    if as_json:
        show_json(found)
    elif found.ready:
        say("The image model is ready.")
    else:
        say(
            f"The image model is missing. To get its {found.download_bytes / 1e9:.1f} GB, run:"
            " phototagger model download"
        )


@model.command()
@click.argument("name", default="siglip2")
@click.option("--from", "source", type=Path, metavar="DIR", help="Take its files from a folder instead.")
@with_library
def download(library: Library, name: str, source: Path | None) -> None:
    """Fetch the image model from Hugging Face. It can be interrupted and repeated."""
    with progress_bar() as progress:
        library.plugins.download_model(name, source, progress)
    say("The model is ready. Photos catch up when the window opens, or with: phototagger index")


@click.command()
@with_library
def backup(library: Library) -> None:
    """Back up the catalogue now."""
    say(library.back_up())


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--list", "only_list", is_flag=True, help="Only list the backups, newest first.")
@click.pass_context
def restore(ctx: click.Context, file: Path | None, only_list: bool) -> None:
    """Go back to a backup, by default the newest. The replaced catalogue is kept."""
    directory = ctx.find_root().params["directory"]
    if only_list:
        show(Library.backups(directory), False, lambda path: [path], "There are no backups.")
    else:
        say(f"Restored {Library.restore(directory, file)}")


@click.command()
def desktop() -> None:
    """Add phototagger to the applications menu (Linux)."""
    from phototagger.gui.desktop import install_entry

    say(f"Installed {install_entry()}")


COMMANDS = [status, config, plugins, model, backup, restore, desktop]
