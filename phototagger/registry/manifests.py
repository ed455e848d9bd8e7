"""Where plugins are and what their plugin.toml offers. No plugin code is imported here."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from phototagger.plugin_api import API_VERSION, PROFILE, PluginError

GROUP = "phototagger.plugins"
OURS = "phototagger_plugins."
MANIFEST = "plugin.toml"
KINDS = ("extractor", "similarity", "suggester")
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")  # names become file names, also where case is ignored
FACTORY = re.compile(r"\w+(\.\w+)*:\w+")


@dataclass(frozen=True, slots=True)
class Provided:
    kind: str
    name: str
    description: str
    plugin: str
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class Plugin:
    name: str
    package: str
    folder: Path | None
    """None if an entry point names a package that isn't there."""
    dropped_in: bool = False


@dataclass(frozen=True, slots=True)
class Offer:
    kind: str
    name: str
    factory: str
    description: str
    plugin: Plugin


def find_plugins(drop_in: Path) -> Iterator[Plugin]:
    """Ours, then other installed ones, then the drop-in folder's: the order in which names are claimed."""
    for point in sorted(entry_points(group=GROUP), key=lambda p: (not p.value.startswith(OURS), p.name)):
        yield Plugin(point.name, point.value, _package_folder(point.value))
    for manifest in sorted(drop_in.glob(f"*/{MANIFEST}")):
        yield Plugin(manifest.parent.name, manifest.parent.name, manifest.parent, dropped_in=True)


def read_offers(plugin: Plugin) -> list[Offer]:
    if plugin.folder is None:
        raise PluginError(f"its package {plugin.package} isn't installed")
    try:
        manifest = tomllib.loads((plugin.folder / MANIFEST).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise PluginError(f"its {MANIFEST} can't be read: {error}") from error
    if (api := manifest.get("api")) != API_VERSION:
        stated = "has no “api”" if api is None else f"says api = {api!r}"
        raise PluginError(f"its {MANIFEST} {stated}, and this phototagger has plugin API {API_VERSION}")
    tables = manifest.get("provides")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise PluginError(f"its {MANIFEST} has no [[provides]] table")
    return [_offer(table, plugin) for table in tables]


def _offer(table: dict[str, object], plugin: Plugin) -> Offer:
    kind, name, factory, text = (
        str(table.get(key, "")) for key in ("kind", "name", "factory", "description")
    )
    if kind not in KINDS:
        raise PluginError(f"its kind “{kind}” isn't one of: {', '.join(KINDS)}")
    if not NAME.fullmatch(name):
        raise PluginError(
            f"its name “{name}” must be up to 64 small letters, digits, hyphens and underscores"
        )
    if name == PROFILE:
        raise PluginError(f"its name “{name}” is reserved")
    if not FACTORY.fullmatch(factory):
        raise PluginError(f"its factory “{factory}” must have the form package.module:Class")
    return Offer(kind, name, factory, text, plugin)


def _package_folder(package: str) -> Path | None:
    """`find_spec` alone would import the packages above a dotted name."""
    top, *below = package.split(".")
    spec = find_spec(top) if top.isidentifier() else None
    folders = (Path(root, *below) for root in (spec and spec.submodule_search_locations) or ())
    return next((folder for folder in folders if folder.is_dir()), None)
