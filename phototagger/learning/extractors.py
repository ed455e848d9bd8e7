"""The extractors that a library uses, each with its stored rows, and with its output checked."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from phototagger.errors import Unavailable
from phototagger.learning.features import RowStore
from phototagger.plugin_api import Block, Bools, Extractor, Floats, PluginError, TextExtractor
from phototagger.registry import Registry
from phototagger.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image


class Source:
    """One extractor, as the host calls it."""

    def __init__(
        self, registry: Registry, name: str, extractor: Extractor, version: str, folder: Path
    ) -> None:
        self._registry, self.name, self.extractor, self.version = registry, name, extractor, version
        self.photo_rows = RowStore(folder, name, version, extractor.dimensions)
        self.name_rows = RowStore(folder, f"{name}-names", version, extractor.dimensions)
        self.knows_text = isinstance(extractor, TextExtractor)

    def block(self, rows: Floats, present: Bools) -> Block:
        return Block(rows, present, self.extractor.aspect, self.extractor.sections)

    def of_images(self, images: "Sequence[Image]") -> Floats:
        return self._checked(lambda: self.extractor.extract(images), len(images))

    def of_texts(self, texts: Sequence[str]) -> Floats:
        extractor = self.extractor
        assert isinstance(extractor, TextExtractor)
        return self._checked(lambda: extractor.extract_text(texts), len(texts))

    def _checked(self, extract: Callable[[], Floats], count: int) -> Floats:
        with self._registry.guard("extractor", self.name):
            rows = np.asarray(extract(), np.float32)
            if rows.shape != (shape := (count, self.extractor.dimensions)) or not np.isfinite(rows).all():
                raise PluginError(f"It must return finite numbers of shape {shape}; it gave {rows.shape}.")
            return rows


class Extractors:
    def __init__(self, registry: Registry, folder: Path, settings: Callable[[], Settings]) -> None:
        self._registry, self._folder, self._settings = registry, folder, settings
        self._sources: dict[tuple[str, str], Source] = {}
        self._created: dict[tuple[str, str], Extractor] = {}
        self._lock = threading.Lock()

    def in_use(self) -> list[Source]:
        """The chosen ones that are ready, quick ones first. The registry knows why the others failed."""
        chosen = self._settings().features or [each.name for each in self._registry.provided("extractor")]
        sources = []
        for name in dict.fromkeys(chosen):
            with suppress(Unavailable):
                sources.append(self.require(name))
        return sorted(sources, key=lambda source: source.extractor.slow)

    def create(self, name: str) -> Extractor:
        parameters = self._settings().parameters.get(name, {})
        with self._lock:
            if (key := (name, json.dumps(parameters, sort_keys=True))) not in self._created:
                self._created[key] = self._registry.create("extractor", name, parameters)
            return self._created[key]

    def require(self, name: str) -> Source:
        extractor = self.create(name)
        with self._registry.isolated("extractor", name):
            if not extractor.ready():
                raise Unavailable(
                    f"The model for “{name}” is missing. To get it, run: {_download_command(name)}"
                )
            version = extractor.version
            if parameters := self._settings().parameters.get(name):
                version += json.dumps(parameters, sort_keys=True)
            with self._lock:
                if (name, version) not in self._sources:
                    self._sources[name, version] = Source(
                        self._registry, name, extractor, version, self._folder
                    )
                return self._sources[name, version]


def _download_command(name: str) -> str:
    return "phototagger model download" + ("" if name == "siglip2" else f" {name}")
