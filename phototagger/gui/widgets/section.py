"""A titled part of a side panel that folds away."""

from PySide6.QtWidgets import QWidget

from phototagger.gui import theme
from phototagger.gui.widgets.basics import STRETCH, column, grow, row, tool

TALLEST = 2**24 - 1  # Qt's own limit


class Section(QWidget):
    def __init__(self, title: str, body: QWidget, *tools: QWidget) -> None:
        super().__init__()
        self.title, self._body = title, body
        self.header = tool(f"Show or hide: {title}", icon="down", text=title.upper(), role="heading")
        self.header.setCheckable(True)
        self.header.setChecked(True)
        self.header.toggled.connect(self._show_body)
        self._top = row(self.header, STRETCH, *tools, margins=(6, 6, 8, 2), gap=2)
        self.setLayout(column(self._top, grow(body), gap=0))

    def _show_body(self, shown: bool) -> None:
        self._body.setVisible(shown)
        self.header.setIcon(theme.icon("down" if shown else "right"))
        self.setMaximumHeight(TALLEST if shown else self._top.sizeHint().height() + 4)
