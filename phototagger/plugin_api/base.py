"""What all three kinds of plugin share."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

API_VERSION = 1

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Arrays = Mapping[str, NDArray[Any]]

Tick = Callable[[float], None]
"""Takes the share of the work done, 0 to 1. Call it often: it raises when the user cancels."""


def no_tick(share: float) -> None:
    """The `Tick` for work that nobody watches."""


class PluginError(Exception):
    """A failure whose message tells the user the cause and the cure."""


def data_folder() -> Path:
    """The per-user folder for the default library, drop-in plugins, downloaded models and the log."""
    chosen = os.environ.get("PHOTOTAGGER_HOME")
    return Path(chosen).absolute() if chosen else platformdirs.user_data_path("phototagger", appauthor=False)
