"""A read-only table of any length."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from phototagger.gui import words

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class Column(NamedTuple, Generic[T]):
    title: str
    text: Callable[[T], str]
    width: int = 0
    """0 shares the room that is left."""
    number: Callable[[T], float] | None = None
    """What a column of figures is sorted by."""


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column[Any]], parent: QObject) -> None:
        super().__init__(parent)
        self.columns = columns
        self.items: list[Any] = []

    def fill(self, items: list[Any]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = self.columns[index.column()].text(self.items[index.row()])
        return text if role == _Role.DisplayRole else words.tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        return self.columns[section].title if role == _Role.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        by = self.columns[column]

        def key(item: Any) -> Any:
            return by.number(item) if by.number else by.text(item).casefold()

        self.fill(sorted(self.items, key=key, reverse=order == Qt.SortOrder.DescendingOrder))

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.columns[column].number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView, Generic[T]):
    def __init__(self, name: str, *columns: Column[T]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._model.sort)
        for position, column in enumerate(columns):
            if column.width:
                header.resizeSection(position, column.width)
            else:
                header.setSectionResizeMode(position, QHeaderView.ResizeMode.Stretch)

    @property
    def items(self) -> list[T]:
        return self._model.items

    def fill(self, items: Sequence[T]) -> None:
        self._model.fill(list(items))

    def select_first(self) -> None:
        """`selectRow` would heed the modifiers of the shortcut that is still held."""
        how = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(self._model.index(0, 0), how.ClearAndSelect | how.Rows)

    def chosen(self) -> list[T]:
        spans = self.selectionModel().selection()
        rows = {
            row for at in range(spans.count()) for row in range(spans.at(at).top(), spans.at(at).bottom() + 1)
        }
        return [self.items[row] for row in sorted(rows)]
