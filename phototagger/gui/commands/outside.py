"""Handing files to other programs."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from phototagger import Unavailable


def open_file(path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl(path.absolute().as_uri())):
        raise Unavailable(f"No program would open {path}.")


def reveal(path: Path) -> None:
    if sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", str(path)])
    elif sys.platform == "win32":
        QProcess.startDetached("explorer", ["/select,", str(path)])
    else:
        open_file(path.parent)
