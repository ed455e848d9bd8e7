"""The frame that all dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget
from shiboken6 import isValid

from phototagger import Cancelled
from phototagger.gui import words
from phototagger.gui.panels.banner import explained
from phototagger.gui.session.session import Session
from phototagger.gui.session.workers import OnFailure
from phototagger.gui.widgets.basics import Act, Part, button, column, label

_Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int, height: int = 0) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumSize(width, height)
        self.heading, self.error = label(title, "title", wrap=True), label("", "warning", wrap=True)
        self.error.hide()
        self._buttons = QDialogButtonBox()
        self._buttons.rejected.connect(self.reject)

    def arrange(self, *parts: Part, closer: str = "Cancel") -> None:
        self._buttons.addButton(QPushButton(closer, autoDefault=False), _Role.RejectRole)
        self.setLayout(
            column(self.heading, *parts, self.error, 4, self._buttons, margins=(20, 18, 20, 16), gap=10)
        )

    def main_button(self, text: str, act: Act) -> QPushButton:
        """The one that Enter presses."""
        self._buttons.addButton(made := button(text, act, "primary"), _Role.AcceptRole)
        made.setDefault(True)
        return made

    def outcome(self, session: Session) -> tuple[Callable[..., object], OnFailure]:
        """Callbacks for an edit: close when it is made, or else say why not."""
        return (
            lambda *_: self.accept() if isValid(self) else None,
            lambda error: (self.fail if isValid(self) else session.workers.report)(error),
        )

    def fail(self, error: BaseException) -> None:
        """The dialog stays, with all that was typed."""
        if not isinstance(error, Cancelled):
            self.error.setText(words.path(explained(error)))
            self.error.show()
