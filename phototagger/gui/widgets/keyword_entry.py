"""A text box that completes keywords from the tree and its synonyms."""

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from phototagger import names
from phototagger.gui.session.value import Value
from phototagger.gui.session.vocabulary import Vocabulary

SHOWN = 10
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class KeywordEntry(QLineEdit):
    """Enter takes the text as typed. A completion counts only once chosen, by the arrows, Tab or a click."""

    entered = Signal(str)

    def __init__(self, name: str, vocabulary: Value[Vocabulary], several: bool = False) -> None:
        super().__init__(placeholderText=name)
        self.setAccessibleName(name)
        self._vocabulary, self._several = vocabulary, several
        self._options = QStringListModel(self)
        self._completer = QCompleter(self._options, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(SHOWN)
        self._completer.setWidget(self)
        popup = self._completer.popup()
        assert popup is not None
        self.popup = popup
        popup.setAccessibleName("Matching keywords")
        popup.installEventFilter(self)
        popup.clicked.connect(lambda index: self._finish(index.data()))
        self.textEdited.connect(self._offer)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        chosen = next((index.data() for index in self.popup.selectionModel().selectedIndexes()), "")
        if event.key() in ENTER:
            self._finish(chosen)
        elif event.key() == Qt.Key.Key_Tab:
            self._complete(chosen or self._options.stringList()[0])
        else:
            return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._finish()
        else:
            super().keyPressEvent(event)

    def _parts(self) -> tuple[str, str]:
        """What is done, and the keyword being typed."""
        done, comma, typing = self.text().rpartition(",") if self._several else ("", "", self.text())
        return done + comma + " " * bool(comma), typing

    def _offer(self) -> None:
        typing = names.tidy(self._parts()[1])
        self._options.setStringList(self._vocabulary.value.completions(typing, SHOWN) if typing else [])
        if self._options.rowCount():
            self._completer.complete()
            self.popup.selectionModel().clear()
        else:
            self.popup.hide()

    def _complete(self, keyword: str) -> None:
        self.popup.hide()
        if keyword:
            self.setText(self._parts()[0] + keyword)

    def _finish(self, keyword: str = "") -> None:
        self._complete(keyword)
        self.entered.emit(self.text())
