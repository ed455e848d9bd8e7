"""The way in for the command line. Qt is imported only once it is known to work."""

import sys
from collections.abc import Callable
from pathlib import Path

from phototagger import Library
from phototagger.gui import preflight


def run(open_library: Callable[[], Library], folder: Path | None) -> int:
    """Returns the exit code. Raises `Unavailable` if no window can be shown."""
    if sys.platform == "linux":
        preflight.check()
    from phototagger.gui import application

    return application.run(open_library, folder)
