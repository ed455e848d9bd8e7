"""Asking for one thing: a name, a keyword, a folder or a file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from phototagger import Changes, Library
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.session.session import Session
from phototagger.gui.widgets.basics import label
from phototagger.gui.widgets.keyword_entry import KeywordEntry

OnPath = Callable[[Path], object]


class TextDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, about: str, verb: str, box: QLineEdit | None = None
    ) -> None:
        super().__init__(parent, title, 440)
        self.box = box or QLineEdit()
        self.box.setAccessibleName(title)
        self._answer: Callable[[str], object] = str
        confirm = self.main_button(verb, lambda: self._answer(self.box.text()))
        if isinstance(self.box, KeywordEntry):
            self.box.entered.connect(confirm.click)
        self.arrange(label(about, "dim", wrap=True), self.box)
        self.box.setFocus()

    def ask(self, then: Callable[[str], object], text: str = "") -> None:
        def answer(typed: str) -> None:
            self.accept()
            then(typed)

        self._open(answer, text)

    def ask_to_edit(
        self,
        session: Session,
        edit: Callable[[Library, str], Changes],
        text: str = "",
        then: Callable[[str], object] | None = None,
    ) -> None:
        """It closes when the edit is made, and otherwise says why not."""

        def answer(typed: str) -> None:
            close, failed = self.outcome(session)

            def done(_: Changes) -> None:
                close()
                if then:
                    then(typed)

            session.edit(lambda library: edit(library, typed), done, failed)

        self._open(answer, text)

    def _open(self, answer: Callable[[str], object], text: str) -> None:
        self._answer = answer
        self.box.setText(text)
        self.box.selectAll()
        self.open()


def folder(parent: QWidget, title: str, then: OnPath) -> None:
    dialog = _chooser(parent, title, then, QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def file_to_read(parent: QWidget, title: str, kinds: str, then: OnPath) -> None:
    dialog = _chooser(parent, title, then, QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def file_to_write(parent: QWidget, title: str, name: str, then: OnPath) -> None:
    dialog = _chooser(parent, title, then, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    dialog.open()


def _chooser(parent: QWidget, title: str, then: OnPath, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.fileSelected.connect(lambda name: then(Path(name)), Qt.ConnectionType.SingleShotConnection)
    return dialog
