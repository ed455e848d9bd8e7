"""Labels, buttons and layouts: text is never markup, and every control has a name."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from phototagger.gui import theme, words
from phototagger.gui.session.value import Value

Box = TypeVar("Box", bound=QBoxLayout)
Margins = tuple[int, int, int, int]
Act = Callable[[], object]

STRETCH = None


class Growing(NamedTuple):
    part: QWidget | QLayout
    share: int


Part = QWidget | QLayout | Growing | int | None
"""Of a row or column. A number is a space of that many pixels."""


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line that gives way when room is short, and is whole in its tooltip."""

    def __init__(self, role: str = "", elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._elide = elide

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(words.tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(self.text(), self._elide, self.width())
            shown = re.sub("^…[^›]*›", "… ›", shown)  # no half of a keyword's level
            painter.drawText(self.rect(), self.alignment(), shown)


def button(text: str, act: Act, role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(words.literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setToolTip(words.tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the photos
    made.clicked.connect(lambda: act())
    return made


def tool(name: str, act: Act | None = None, icon: str = "", text: str = "", role: str = "") -> QToolButton:
    """A quiet button. `name` is its tooltip, and what a screen reader says."""
    made = QToolButton()
    made.setText(words.literal(text))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, name)
    if icon:
        made.setIcon(theme.icon(icon))
        style = Qt.ToolButtonStyle
        made.setToolButtonStyle(style.ToolButtonTextBesideIcon if text else style.ToolButtonIconOnly)
    if act:
        made.clicked.connect(lambda: act())
    return made


def switch(text: str, value: Value[bool]) -> QCheckBox:
    made = QCheckBox(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    value.watch(lambda: made.setChecked(value.value))
    made.toggled.connect(value.set)
    return made


def slider(name: str, value: Value[int], values: range, width: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(values[0], values[-1])
    made.setSingleStep(values.step)
    made.setPageStep(2 * values.step)
    made.setFixedWidth(width)
    value.watch(lambda: made.setValue(value.value))
    made.valueChanged.connect(value.set)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, name)
    return made


def describe(widget: QWidget, name: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(words.tooltip(name))


def grow(part: QWidget | QLayout, share: int = 1000) -> Growing:
    """Among the parts of a row or column: it takes the spare room before any `STRETCH` does."""
    return Growing(part, share)


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, gap)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap)


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def _filled(layout: Box, parts: tuple[Part, ...], margins: Margins, gap: int) -> Box:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for each in parts:
        part, share = each if isinstance(each, Growing) else (each, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        else:
            layout.addWidget(part, share)
    return layout
