"""When the library can't be opened."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from phototagger import DamagedLibrary, Library, PhototaggerError
from phototagger.gui import words

RESTORING = "The newest sound backup can take its place. The damaged catalogue is kept beside it."


def open_or_explain(open_library: Callable[[], Library]) -> Library | None:
    """There is no window yet, so this may wait."""
    try:
        try:
            return open_library()
        except DamagedLibrary as error:
            if not _explain(error, can_restore=bool(Library.backups(error.directory))):
                return None
            Library.restore(error.directory)
            return open_library()
    except PhototaggerError as error:
        _explain(error, can_restore=False)
        return None


def _explain(error: PhototaggerError, can_restore: bool) -> bool:
    """Whether the user wants the backup."""
    text = "\n\n".join(["The library can’t be opened.", words.path(str(error)), RESTORING * can_restore])
    box = QMessageBox(QMessageBox.Icon.Warning, "phototagger", text.strip())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton("Quit", QMessageBox.ButtonRole.RejectRole)
    restore = box.addButton("Restore the backup", QMessageBox.ButtonRole.AcceptRole) if can_restore else None
    box.exec()
    return can_restore and box.clickedButton() is restore
