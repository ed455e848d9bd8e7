"""Where each tile lies. It costs nothing for each photo, and little for each group."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect

from phototagger.plugin_api import Ints

TITLE_HEIGHT = 36


class Cell(NamedTuple):
    columns: int
    width: int
    height: int
    margin: int = 8


class Layout:
    def __init__(self, count: int, starts: Ints, cell: Cell) -> None:
        self.count, self.cell = count, cell
        self._title = TITLE_HEIGHT if len(starts) else 0
        self._starts = starts if len(starts) else np.zeros(1, np.int64)
        self._sizes = np.diff(self._starts, append=count)
        bottoms = cell.margin + np.cumsum(self._title + -(-self._sizes // cell.columns) * cell.height)
        self._tops = np.concatenate([[cell.margin], bottoms[:-1]])
        self.height = int(bottoms[-1]) + cell.margin

    def rect(self, position: int) -> QRect:
        group, cell = self._group_of(position), self.cell
        line, column = divmod(position - int(self._starts[group]), cell.columns)
        top = int(self._tops[group]) + self._title + line * cell.height
        return QRect(cell.margin + column * cell.width, top, cell.width, cell.height)

    def at(self, point: QPoint) -> int | None:
        position = self._line_at(point.y()).start + (point.x() - self.cell.margin) // self.cell.width
        return position if 0 <= position < self.count and self.rect(position).contains(point) else None

    def between(self, top: int, bottom: int) -> range:
        return range(self._line_at(top).start, self._line_at(bottom).stop)

    def titles_between(self, top: int, bottom: int) -> list[tuple[int, QRect]]:
        cell = self.cell
        return [
            (group, QRect(cell.margin, int(self._tops[group]), cell.columns * cell.width, self._title))
            for group in range(self._group_at(top), self._group_at(bottom) + 1)
            if self._title
        ]

    def group(self, group: int) -> range:
        return range(int(self._starts[group]), int(self._starts[group] + self._sizes[group]))

    def lines_away(self, position: int, lines: int) -> int:
        """The tile in the same column, or the nearest to it."""
        line = self._line_at(self.rect(position).top())
        column = position - line.start
        for _ in range(abs(lines)):
            neighbour = line.stop if lines > 0 else line.start - 1
            if 0 <= neighbour < self.count:
                line = self._line_at(self.rect(neighbour).top())
        return min(line.start + column, line.stop - 1)

    def _group_of(self, position: int) -> int:
        return int(self._starts.searchsorted(position, "right")) - 1

    def _group_at(self, y: int) -> int:
        return max(0, int(self._tops.searchsorted(y, "right")) - 1)

    def _line_at(self, y: int) -> range:
        """The nearest line of tiles."""
        members, cell = self.group(group := self._group_at(y)), self.cell
        line = (y - int(self._tops[group]) - self._title) // cell.height
        first = cell.columns * max(0, min(line, (len(members) - 1) // cell.columns))
        return members[first : first + cell.columns]
