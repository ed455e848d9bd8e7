"""A tree of names with counts that takes on new contents a few milliseconds at a time."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from phototagger.gui import theme, words

SLICE = 0.004  # seconds
KEY = Qt.ItemDataRole.UserRole
MANY = 300  # rows, past which starting afresh is quicker than taking them out


class Row(NamedTuple):
    key: str
    text: str
    figure: str = ""
    parent: str = ""
    icon: str = ""
    tip: str = ""
    colour: str = theme.TEXT
    check: Qt.CheckState | None = None


class Outline(QTreeWidget):
    """Qt's own items, because a model in Python is asked about every row at each layout."""

    picked = Signal(str)
    menu_asked = Signal(str, QPoint)

    def __init__(self, name: str, flat: bool = False) -> None:
        super().__init__(columnCount=2)
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setRootIsDecorated(not flat)
        self.setProperty("role", "flat" if flat else "")
        # A flat list shows whole paths, of which the last level matters most.
        self.setTextElideMode(Qt.TextElideMode.ElideLeft if flat else Qt.TextElideMode.ElideRight)
        self.setIndentation(14)
        self.setAllColumnsShowFocus(True)
        self.setExpandsOnDoubleClick(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(48)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setMinimumSectionSize(0)
        self.placeholder = ""
        """Shown while there are no rows."""
        self.rows: dict[str, Row] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        self._marked, self._unfold = "", False
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._work)

    def show_rows(self, rows: Iterable[Row], unfold: bool = False) -> None:
        """Parents come before their children. Rows that stay keep their place on screen and their folding."""
        self._steps, self._unfold = self._update(rows), unfold
        self._timer.start()
        self._work()

    def mark(self, key: str) -> None:
        """Highlight this row, now or when it comes; or none."""
        self._marked = key
        if key not in self._items:
            self.clearSelection()
        elif not self._items[key].isSelected():
            self.setAutoScroll(False)
            self.setCurrentItem(self._items[key])
            self.setAutoScroll(True)

    def key_at(self, point: QPoint) -> str:
        return _key(self.itemAt(point))

    def current_key(self) -> str:
        return _key(self.currentItem())

    def top_keys(self) -> list[str]:
        return list(self._children[""])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.DIM))
                painter.drawText(
                    self.viewport().rect().adjusted(13, 6, -12, 0), Qt.TextFlag.TextWordWrap, self.placeholder
                )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        item = self.itemAt(point)
        on_name = (
            item is not None and item is self.currentItem() and point.x() >= self.visualItemRect(item).x()
        )
        super().mouseReleaseEvent(event)
        if on_name and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(_key(item))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.current_key():
            self.picked.emit(self.current_key())
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.mark(self._marked)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        key = self.key_at(event.pos()) if by_mouse else self.current_key()
        self.menu_asked.emit(key, event.globalPos())

    def _work(self) -> None:
        until = time.monotonic() + SLICE
        for _ in self._steps:
            if time.monotonic() > until:
                return
        self._timer.stop()
        self.viewport().update()

    def _update(self, rows: Iterable[Row]) -> Iterator[None]:
        wanted, longest = {}, ""
        for row in rows:
            wanted[row.key], longest = row, max(longest, row.figure, key=len)
            yield
        self.header().resizeSection(1, self.fontMetrics().horizontalAdvance("0" * len(longest)) + 18)
        gone = [
            key for key, row in self.rows.items() if key not in wanted or wanted[key].parent != row.parent
        ]
        if len(gone) > MANY:
            self.rows, self._items, self._children = {}, {}, defaultdict(list)
            self.clear()
        for key in gone:
            if key in self.rows:
                self._take(key)
                self._forget(key)
        placed: defaultdict[str, int] = defaultdict(int)
        for row in wanted.values():
            self._place(row, placed[row.parent])
            placed[row.parent] += 1
            yield

    def _place(self, row: Row, position: int) -> None:
        siblings, is_new = self._children[row.parent], row.key not in self._items
        if is_new:
            self._items[row.key] = _new_item(row.key)
        if is_new or self.rows[row.key] != row:
            self.rows[row.key] = row
            _fill(self._items[row.key], row)
        if position >= len(siblings) or siblings[position] != row.key:
            if not is_new:
                self._take(row.key)
            self._holder(row.parent).insertChild(position, self._items[row.key])
            siblings.insert(position, row.key)
            if row.key == self._marked:
                self._items[row.key].setSelected(True)
        if self._unfold and row.parent and not position:
            self._items[row.parent].setExpanded(True)

    def _take(self, key: str) -> None:
        parent = self.rows[key].parent
        position = self._children[parent].index(key)
        del self._children[parent][position]
        self._holder(parent).takeChild(position)

    def _forget(self, key: str) -> None:
        for child in self._children.pop(key, ()):
            self._forget(child)
        del self.rows[key], self._items[key]

    def _holder(self, key: str) -> QTreeWidgetItem:
        return self._items[key] if key else self.invisibleRootItem()


def _key(item: QTreeWidgetItem | None) -> str:
    return "" if item is None else bytes.fromhex(item.data(0, KEY)).decode(errors="surrogatepass")


def _new_item(key: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem()
    item.setData(0, KEY, key.encode(errors="surrogatepass").hex())  # a folder's name need not be Unicode
    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # the box only shows what the library has
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setForeground(1, QColor(theme.DIM))
    return item


def _fill(item: QTreeWidgetItem, row: Row) -> None:
    item.setText(0, row.text)
    item.setText(1, f"{row.figure}  ")
    item.setToolTip(0, words.tooltip(row.tip or row.text))
    item.setForeground(0, QColor(row.colour))
    if row.icon:
        item.setIcon(0, theme.icon(row.icon))
    if row.check is not None:
        item.setCheckState(0, row.check)
