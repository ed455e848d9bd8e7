"""Where each tile lies. It costs nothing for each photo, and little for each group."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint

from phototagger.plugin_api import Ints

TITLE_HEIGHT = 36


class Rect(NamedTuple):
    """Unlike a QRect, it is free to make while painting."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def centre(self) -> QPoint:
        return QPoint(self.x + self.width // 2, self.y + self.height // 2)

    def raised(self, by: int) -> "Rect":
        return Rect(self.x, self.y - by, self.width, self.height)

    def inset(self, by: int, at_bottom: int) -> "Rect":
        return Rect(self.x + by, self.y + by, self.width - 2 * by, self.height - by - at_bottom)

    def middle(self, width: int, height: int) -> "Rect":
        return Rect(self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height)

    def overlaps(self, other: "Rect") -> bool:
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )


class Cell(NamedTuple):
    columns: int
    width: int
    height: int
    margin: int = 8


class Layout:
    def __init__(self, count: int, starts: Ints, cell: Cell) -> None:
        self.count, self.cell = count, cell
        self._title = TITLE_HEIGHT if len(starts) else 0
        # Lists, because a NumPy search would hand the interpreter to a worker for each tile.
        self._starts: list[int] = [*(starts.tolist() or [0]), count]
        heights = self._title + -(-np.diff(self._starts) // cell.columns) * cell.height
        self._tops: list[int] = np.cumsum(np.concatenate([[cell.margin], heights])).tolist()
        self.height = self._tops[-1] + cell.margin

    def rect(self, position: int) -> Rect:
        group, cell = self._group_of(position), self.cell
        line, column = divmod(position - self._starts[group], cell.columns)
        top = self._tops[group] + self._title + line * cell.height
        return Rect(cell.margin + column * cell.width, top, cell.width, cell.height)

    def at(self, point: QPoint) -> int | None:
        position = self._line_at(point.y()).start + (point.x() - self.cell.margin) // self.cell.width
        return (
            position
            if 0 <= position < self.count and self.rect(position).overlaps(Rect(point.x(), point.y(), 1, 1))
            else None
        )

    def between(self, top: int, bottom: int) -> range:
        return range(self._line_at(top).start, self._line_at(bottom).stop)

    def titles_between(self, top: int, bottom: int) -> list[tuple[int, Rect]]:
        cell = self.cell
        return [
            (group, Rect(cell.margin, self._tops[group], cell.columns * cell.width, self._title))
            for group in range(self._group_at(top), self._group_at(bottom) + 1)
            if self._title
        ]

    def group(self, group: int) -> range:
        return range(self._starts[group], self._starts[group + 1])

    def lines_away(self, position: int, lines: int) -> int:
        """The tile in the same column, or the nearest to it."""
        line = self._line_at(self.rect(position).y)
        column = position - line.start
        for _ in range(abs(lines)):
            neighbour = line.stop if lines > 0 else line.start - 1
            if 0 <= neighbour < self.count:
                line = self._line_at(self.rect(neighbour).y)
        return min(line.start + column, line.stop - 1)

    def _group_of(self, position: int) -> int:
        return bisect_right(self._starts, position, 1, len(self._starts) - 1) - 1

    def _group_at(self, y: int) -> int:
        return bisect_right(self._tops, y, 1, len(self._tops) - 1) - 1

    def _line_at(self, y: int) -> range:
        """The nearest line of tiles."""
        members, cell = self.group(group := self._group_at(y)), self.cell
        line = (y - self._tops[group] - self._title) // cell.height
        first = cell.columns * max(0, min(line, (len(members) - 1) // cell.columns))
        return members[first : first + cell.columns]
