"""Opening, setting up and closing a library."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from phototagger.catalog import backups, preferences, tags
from phototagger.catalog.database import FILE_NAME
from phototagger.errors import BadInput
from phototagger.learning import starter
from phototagger.library.browsing import Browsing
from phototagger.library.editing import Editing
from phototagger.library.exchange import Exchange, file_errors
from phototagger.library.files import Files
from phototagger.library.finding import Finding
from phototagger.library.folders import Folders
from phototagger.library.keywords import Keywords
from phototagger.library.parts import MODELS, Parts, PathLike
from phototagger.library.plugins import Plugins
from phototagger.library.searches import Searches
from phototagger.library.suggesting import Suggesting
from phototagger.library.training import Training
from phototagger.plugin_api import data_folder
from phototagger.settings import Settings


class Library(Browsing, Editing, Files, Finding, Suggesting, Training, Exchange):
    """Photo folders, their keywords, and what has been learnt from them. Any thread may call it."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.directory = parts.directory
        self.keywords, self.folders = Keywords(parts), Folders(parts)
        self.searches, self.plugins = Searches(parts), Plugins(parts)

    @classmethod
    def open(
        cls,
        directory: PathLike | None = None,
        *,
        features: Sequence[str] | None = None,
        similarity: str | None = None,
        suggester: str | None = None,
    ) -> Self:
        """Open or create. The arguments hold for this opening only; None means the saved setting."""
        chosen = {"features": _listed(features), "similarity": similarity, "suggester": suggester}
        overrides = {name: value for name, value in chosen.items() if value is not None}
        with file_errors(home := _home(directory)):
            home.mkdir(parents=True, exist_ok=True)
            library = cls(Parts(home, overrides))
        try:
            library._check_plugins(overrides)
        except BaseException:
            library.close()
            raise
        return library

    def close(self, wait: bool = True) -> None:
        """Call it once other threads are done. Without `wait`, automatic writing leaves the rest pending."""
        parts = self._parts
        parts.auto_writer.close(wait)
        if parts.database.was_changed:
            parts.database.back_up_if_due()
        parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self.close(wait=failure is None)

    @property
    def settings(self) -> Settings:
        """As they hold for this opening."""
        return self._parts.settings()

    def configure(self, **values: Any) -> Settings:
        """Save settings. They replace any that `open` was given."""
        settings = self.settings.changed(**values)
        self._check_plugins(values)
        with self._parts.database.write() as session:
            preferences.save_settings(session, values)
            for path in starter.vocabulary() if settings.starter_vocabulary else ():
                tags.lineage(session, path)
        for name in values:
            self._parts.overrides.pop(name, None)
        self._parts.auto_writer.soon()
        return settings

    def back_up(self) -> Path:
        """Copy the catalogue now. Closing does that too, at most once an hour."""
        return self._parts.database.back_up()

    @staticmethod
    def backups(directory: PathLike | None = None) -> list[Path]:
        """Newest first."""
        return backups.listing(_home(directory) / FILE_NAME)

    @staticmethod
    def restore(directory: PathLike | None = None, backup: PathLike | None = None) -> Path:
        """Take a closed library back to a backup, by default its newest sound one. Returns the one used."""
        with file_errors(home := _home(directory)):
            used = backups.restore(home / FILE_NAME, None if backup is None else Path(backup))
        shutil.rmtree(home / MODELS, ignore_errors=True)  # they know ids that will now be given out again
        return used

    def _check_plugins(self, values: dict[str, Any]) -> None:
        registry = self._parts.registry
        for name in values.get("features", ()):
            self._parts.extractors.require(name)
        for kind in ("similarity", "suggester"):
            if kind in values:
                registry.parameters(kind, values[kind])
        for name, parameters in values.get("parameters", {}).items():
            if not isinstance(parameters, dict):
                raise BadInput(f"The parameters of “{name}” must map names to values.")
            registry.create(self.plugins.kind_of(name), name, parameters)


def _home(directory: PathLike | None) -> Path:
    return (data_folder() / "library" if directory is None else Path(directory)).expanduser().resolve()


def _listed(features: Sequence[str] | None) -> list[str] | None:
    return [features] if isinstance(features, str) else None if features is None else list(features)
