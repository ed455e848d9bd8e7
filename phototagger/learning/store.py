"""Models on disk: plain arrays under a stamp, replaced in one step."""

import json
import os
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from phototagger.errors import StorageError
from phototagger.plugin_api import Arrays

_STAMP = "__stamp__"


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, name: str, stamp: dict[str, Any], arrays: Arrays) -> None:
        """`stamp` is JSON that says what the model was trained on."""
        contents: dict[str, Any] = {**arrays, _STAMP: np.array(json.dumps(stamp))}
        try:
            self._folder.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                np.savez(draft := Path(scratch, "draft.npz"), allow_pickle=False, **contents)
                os.replace(draft, self._path(name))
        except OSError as error:
            raise StorageError(f"The model can't be saved in {self._folder}: {error.strerror}.") from error

    def load(self, name: str) -> tuple[dict[str, Any], Arrays] | None:
        """None if it is missing or damaged: either way, training makes it again."""
        try:
            with open(self._path(name), "rb") as file, np.load(file) as stored:
                arrays = dict(stored)
            return json.loads(arrays.pop(_STAMP).item()), arrays
        except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
            return None

    def saved_at(self, name: str) -> int | None:
        """In nanoseconds; it changes when this or another process saves."""
        try:
            return self._path(name).stat().st_mtime_ns
        except OSError:
            return None

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.npz"
