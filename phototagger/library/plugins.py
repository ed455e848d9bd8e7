"""`library.plugins`: what is installed, its parameters, and the models that extractors need."""

from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from phototagger.errors import NotFound
from phototagger.jobs import OnProgress, Task
from phototagger.library.parts import Face, PathLike
from phototagger.registry import Parameter, Provided
from phototagger.values import Problem

if TYPE_CHECKING:
    from phototagger.testing import CheckResult

IMAGE_MODEL = "siglip2"


class Model(NamedTuple):
    ready: bool
    download_bytes: int


class Plugins(Face):
    def __iter__(self) -> Iterator[Provided]:
        return iter(self._parts.registry.provided())

    def failures(self) -> list[Problem]:
        return self._parts.registry.failures()

    def parameters(self, name: str) -> list[Parameter]:
        return self._parts.registry.parameters(self.kind_of(name), name)

    def kind_of(self, name: str) -> str:
        if kind := next((provided.kind for provided in self if provided.name == name), None):
            return kind
        raise NotFound(f"No plugin provides “{name}”. There are: {', '.join(each.name for each in self)}.")

    def check(self, name: str) -> "list[CheckResult]":
        """Run the conformance checks on one extractor or back end."""
        from phototagger.testing import check

        parameters = self._parts.settings().parameters.get(name, {})
        return check(self._parts.registry.create(self.kind_of(name), name, parameters))

    def model(self, name: str = IMAGE_MODEL) -> Model:
        extractor = self._parts.extractors.create(name)
        with self._parts.registry.isolated("extractor", name):
            return Model(extractor.ready(), extractor.download_bytes)

    def download_model(
        self,
        name: str = IMAGE_MODEL,
        source: PathLike | None = None,
        progress: OnProgress | None = None,
        cancel: Event | None = None,
    ) -> None:
        """Fetch it, or take it from the folder `source`. `Library.analyse` then catches the photos up."""
        extractor = self._parts.extractors.create(name)
        with self._parts.registry.guard("extractor", name):
            folder = None if source is None else Path(source).expanduser()
            extractor.download(folder, Task(progress, cancel).tick("Getting the model"))
