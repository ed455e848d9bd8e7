"""One box for two kinds of search: by keywords, names and filters, or by describing the picture."""

from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from phototagger.gui import theme, words
from phototagger.gui.session.view_state import Filter, ViewState
from phototagger.gui.widgets.basics import row, tool

TYPING_MS = 180
SYNTAX = (
    "Words match keywords and file names. Filters:\n"
    "tag:Birds   -tag:Gull   untagged   folder:iceland\n"
    "rating:>=4   date:2024-06..2024-08   camera:x100   ext:cr3"
)


class SearchBox(QWidget):
    finished = Signal()
    """The keyboard can go back to the photos."""

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state, self._last = state, Filter()
        self.box = QLineEdit()
        self.box.setAccessibleName("Search")
        self._icon = self.box.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._icon.setText("Search")
        self.describe = tool(
            "Search by describing the picture (Ctrl+Shift+F)", icon="describe", text="Describe"
        )
        self.describe.setCheckable(True)
        self.setLayout(row(self.box, self.describe, gap=4))
        self.setMaximumWidth(560)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._apply)
        self.box.textEdited.connect(self._edited)
        self.box.returnPressed.connect(self._entered)
        self.describe.clicked.connect(self._switched)
        state.filter.watch(self._show)

    def begin(self, describing: bool) -> None:
        self.describe.setChecked(describing)
        self._show_mode()
        self.box.setFocus()
        self.box.selectAll()

    def _edited(self, text: str) -> None:
        if not (self.describe.isChecked() and text):  # half a description describes something else
            self._typing.start()

    def _apply(self) -> None:
        self._typing.stop()
        if self.describe.isChecked():
            self._state.browse(replace(self._state.filter.value, description=self.box.text().strip()))
        else:
            self._state.narrow(text=self.box.text())

    def _entered(self) -> None:
        wanted = self._state.filter.value
        if self._state.listed.value == 0 and wanted.text == self.box.text() != "" and not wanted.description:
            self._state.browse(replace(wanted, text="", description=wanted.text))
        else:
            self._apply()
        self.finished.emit()

    def _switched(self, describing: bool) -> None:
        """What is typed goes along to the other kind of search."""
        typed, wanted = self.box.text(), self._state.filter.value
        if typed:
            self._state.browse(
                replace(wanted, text="" if describing else typed, description=typed if describing else "")
            )
        self.begin(describing)

    def _show(self) -> None:
        """The box turns to whichever kind of search has just been given words."""
        last, wanted = self._last, self._state.filter.value
        self._last = wanted
        if wanted.description and wanted.description != last.description:
            self.describe.setChecked(True)
        elif wanted.text and wanted.text != last.text:
            self.describe.setChecked(False)
        self._show_mode()

    def _show_mode(self) -> None:
        wanted, describing = self._state.filter.value, self.describe.isChecked()
        if self.box.text() != (text := wanted.description if describing else wanted.text):
            self.box.setText(text)
        self.box.setPlaceholderText(
            "Describe a picture, and press Enter" if describing else "Search keywords and file names"
        )
        self.box.setToolTip("" if describing else words.tooltip(SYNTAX))
        self._icon.setIcon(theme.icon("describe" if describing else "search"))
