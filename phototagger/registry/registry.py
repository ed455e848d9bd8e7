"""The plugins of one open library."""

import logging
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phototagger import plugin_api
from phototagger.errors import PhototaggerError, Unavailable
from phototagger.plugin_api import PluginError, data_folder
from phototagger.registry.manifests import Offer, Plugin, Provided, find_plugins, read_offers
from phototagger.registry.parameters import Parameter, describe, validated
from phototagger.values import Problem

log = logging.getLogger(__name__)


class Registry:
    def __init__(self, drop_in: Path | None = None) -> None:
        self._drop_in = (drop_in or data_folder() / "plugins").absolute()
        self._failed: dict[str, str] = {}

    def provided(self, kind: str | None = None) -> list[Provided]:
        """What the manifests offer. It imports no plugin code."""
        return [
            Provided(
                offer.kind, offer.name, offer.description, offer.plugin.name, self._failed.get(offer.name)
            )
            for offer in sorted(self._discovered[0].values(), key=lambda offer: (offer.kind, offer.name))
            if kind in (None, offer.kind)
        ]

    def failures(self) -> list[Problem]:
        """Plugins set aside on discovery, and those whose last call failed."""
        offers, set_aside = self._discovered
        failed = {key: message for key, message in self._failed.copy().items() if key in offers}
        return set_aside + [Problem(_place(offers[key].plugin), failed[key]) for key in failed]

    def parameters(self, kind: str, name: str) -> list[Parameter]:
        factory = self._factory(kind, name)
        with self.isolated(kind, name):
            return describe(factory)

    def create(self, kind: str, name: str, parameters: Mapping[str, Any] | None = None) -> Any:
        """An `Extractor`, `Similarity` or `Suggester`, as `kind` says."""
        values = validated(name, self.parameters(kind, name), parameters or {})
        factory = self._factory(kind, name)
        with self.isolated(kind, name):
            return factory(**values)

    @contextmanager
    def guard(self, kind: str, name: str) -> Iterator[None]:
        """Turn whatever plugin code raises into `Unavailable`, and keep it until a later call succeeds."""
        with self.isolated(kind, name):
            yield
        self._failed.pop(name, None)

    @contextmanager
    def isolated(self, kind: str, name: str) -> Iterator[None]:
        """`guard`, for calls too slight for their success to mean that the plugin works again."""
        try:
            yield
        except PhototaggerError:  # the host's own, such as Cancelled from a tick
            raise
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
            self._failed[name] = message = f"The {kind} plugin “{name}” failed. {cause}"
            log.warning("%s", message, exc_info=True)
            raise Unavailable(message) from error

    def _factory(self, kind: str, name: str) -> Any:
        offer = self._discovered[0].get(name)
        if offer is None or offer.kind != kind:
            names = ", ".join(provided.name for provided in self.provided(kind)) or "none"
            hint = " Some plugins can't be used: see `phototagger plugins`." if self._discovered[1] else ""
            raise Unavailable(f"There is no {kind} plugin “{name}”. There are: {names}.{hint}")
        with self.isolated(kind, name):
            if offer.plugin.dropped_in:
                _make_importable(offer.plugin)
            factory = pkgutil.resolve_name(offer.factory)
            contract = getattr(plugin_api, kind.title())
            if not (isinstance(factory, type) and issubclass(factory, contract) and is_dataclass(factory)):
                raise PluginError(f"{offer.factory} must be a dataclass that subclasses {contract.__name__}.")
            return factory

    @cached_property
    def _discovered(self) -> tuple[dict[str, Offer], list[Problem]]:
        offers: dict[str, Offer] = {}
        problems = []
        for plugin in find_plugins(self._drop_in):
            try:
                for offer in read_offers(plugin):
                    if (first := offers.setdefault(offer.name, offer)) is not offer:
                        reason = f"The {offer.kind} “{offer.name}” of the plugin “{plugin.name}” is unused"
                        problems.append(
                            Problem(_place(plugin), f"{reason}: “{first.plugin.name}” has that name.")
                        )
            except PluginError as error:
                problems.append(
                    Problem(_place(plugin), f"The plugin “{plugin.name}” can't be used: {error}.")
                )
        return offers, problems


def _place(plugin: Plugin) -> Path:
    return plugin.folder or Path(plugin.package)


def _make_importable(plugin: Plugin) -> None:
    """The drop-in folder goes last on the path, so that nothing in it can hide an installed package."""
    folder = _place(plugin)
    if str(folder.parent) not in sys.path:
        sys.path.append(str(folder.parent))
    spec = find_spec(plugin.package) if plugin.package.isidentifier() else None
    if str(folder) not in ((spec and spec.submodule_search_locations) or ()):
        raise PluginError(
            f"Rename its folder: “{plugin.package}” must be a Python name that no other package has."
        )
