"""Puts phototagger in the application menu of a Linux desktop."""

import re
import shutil
import sys
from pathlib import Path

import platformdirs

from phototagger import StorageError, Unavailable
from phototagger_resources import FOLDER

NAME = "phototagger"


def install_entry() -> Path:
    """Returns the entry's file. It starts this very installation, whether or not that is on the PATH."""
    if sys.platform in ("win32", "darwin"):
        raise Unavailable("Desktop entries are for Linux. Here, make a shortcut to the phototagger command.")
    data = platformdirs.user_data_path()
    entry, icon = (
        data / "applications" / f"{NAME}.desktop",
        data / "icons/hicolor/scalable/apps" / f"{NAME}.svg",
    )
    text = (FOLDER / entry.name).read_text(encoding="utf-8")
    try:
        for file in (entry, icon):
            file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(FOLDER / icon.name, icon)
        entry.write_text(
            text.replace(f"Exec={NAME}", f"Exec={_quoted(sys.executable)} -m {NAME}"), encoding="utf-8"
        )
    except OSError as error:
        raise StorageError(f"{error.filename}: {error.strerror}.") from error
    return entry


def _quoted(argument: str) -> str:
    """As the Desktop Entry Specification asks: escaped once as an argument, and again as a string."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
