"""The scrolling grid, with a selection in reading order."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from phototagger import Photo
from phototagger.gui import theme, words
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import NO_PHOTOS
from phototagger.gui.tiles.cards import Card
from phototagger.gui.tiles.layout import Rect
from phototagger.gui.tiles.painting import TilePainter
from phototagger.gui.tiles.tiles import Tiles
from phototagger.gui.tiles.view import TileView
from phototagger.plugin_api import Bools, Ints

SELECTION_TYPE = "application/x-phototagger-selection"

_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Bookmark(NamedTuple):
    """A place in the grid by photo, so that it holds when the tiles change."""

    selected: Ints = NO_PHOTOS
    current: int = -1
    top: int = -1
    offset: int = 0


class Grid(TileView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Photos")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.selected: Bools = np.zeros(0, bool)
        self._anchor = 0
        self._pressed: QPoint | None = None

    def chosen(self) -> Ints:
        return self.tiles.covered_by(np.flatnonzero(self.selected))

    def bookmark(self) -> Bookmark:
        if not (shown := self.on_screen()):
            return Bookmark()
        ids = self.tiles.ids
        top = int(ids[shown.start]) if self.verticalScrollBar().value() else -1
        return Bookmark(ids[self.selected], int(ids[self.current]), top, self.rect_of(shown.start).y)

    def show_tiles(self, tiles: Tiles, bookmark: Bookmark | None = None) -> None:
        """Without a bookmark, this is the same listing brought up to date, and the view stays put."""
        if bookmark is None and tiles.same_as(self.tiles):
            return
        is_update, mark = bookmark is None, bookmark or self.bookmark()
        anchor = tiles.position_of(self.tiles.ids[self._anchor]) if is_update and len(self.tiles) else None
        current = tiles.position_of(mark.current) if len(mark.selected) or mark.top >= 0 else 0
        self.tiles, self.selected = tiles, np.isin(tiles.ids, mark.selected)
        self.current = current if current is not None else self.current * is_update
        super()._lay_out()
        self._anchor = self.current if anchor is None else anchor
        if not self._scroll_to(mark) and not is_update:
            self.verticalScrollBar().setValue(0)
        self.chosen_changed.emit()

    def select_all(self, selected: bool = True) -> None:
        self._select(range(len(self.tiles) * selected))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and event.modifiers() & _CONTROL:
            self._toggle(self.current)
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif Qt.Key.Key_Left <= event.key() <= Qt.Key.Key_Down and not (
            self.selected.any() or event.modifiers()
        ):
            shown = self.on_screen()
            self.move_to(self.current if self.current in shown else shown.start)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, held = event.position().toPoint(), event.modifiers()
        position = self.position_at(point)
        if position is None:
            self._select(self._group_titled_at(point), keep=bool(held & _CONTROL))
        elif held & _CONTROL and not held & _SHIFT:
            self._toggle(position)
        elif held & _SHIFT or not self.selected[position]:
            self.move_to(position, held)
        if position is not None and event.button() == Qt.MouseButton.LeftButton and not held:
            self._pressed = point  # on a selected tile, it is too soon to tell a click from a drag

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed and (position := self.position_at(pressed)) is not None:
            self.move_to(position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._pressed).manhattanLength() if self._pressed else 0
        if moved >= QApplication.startDragDistance():
            self._pressed = None
            drag, data = QDrag(self), QMimeData()
            data.setData(SELECTION_TYPE, b"")
            drag.setMimeData(data)
            drag.setPixmap(theme.glyph("photo", theme.TEXT, 28, self.devicePixelRatioF()))
            drag.exec(Qt.DropAction.CopyAction)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() or self.position_at(event.position().toPoint()) != self.current:
            self.mousePressEvent(event)
        else:
            self.opened.emit()

    def _lay_out(self) -> None:
        mark = self.bookmark()
        super()._lay_out()
        self._scroll_to(mark)

    def _scroll_to(self, mark: Bookmark) -> bool:
        if (top := self.tiles.position_of(mark.top)) is not None:
            self.verticalScrollBar().setValue(self.places.rect(top).y - mark.offset)
        return top is not None

    def _group_titled_at(self, point: QPoint) -> range:
        y = point.y() + self.verticalScrollBar().value()
        titles = self.places.titles_between(y, y)
        return next(
            (self.places.group(group) for group, line in titles if line.y <= y < line.bottom), range(0)
        )

    def _moved(self, modifiers: Qt.KeyboardModifier) -> None:
        shown = self.on_screen()
        before = self.selected[shown.start : shown.stop].copy()
        if not modifiers & _CONTROL:
            self.selected[:] = False
        if not modifiers & (_SHIFT | _CONTROL):
            self._anchor = self.current
        if modifiers & _SHIFT or not modifiers & _CONTROL:
            self.selected[min(self._anchor, self.current) : max(self._anchor, self.current) + 1] = True
        self._repaint(compress(shown, before != self.selected[shown.start : shown.stop]))

    def _toggle(self, position: int) -> None:
        if position < len(self.tiles):
            self.selected[position] ^= True
            self._anchor = position
            self.move_to(position, _CONTROL)

    def _select(self, positions: range, keep: bool = False) -> None:
        self.selected &= keep
        self.selected[positions.start : positions.stop] = True
        if positions and self.current not in positions:
            self.current = self._anchor = positions.start
        self.viewport().update()
        self.chosen_changed.emit()

    def _paint(self, pen: TilePainter, position: int, cell: Rect, card: Card | None) -> None:
        selected, has_cursor = self.selected[position], position == self.current and self.hasFocus()
        if selected:
            pen.plate(cell, theme.CHOSEN, theme.ACCENT, 2 if position == self.current else 1)
        else:
            pen.plate(cell, theme.PANEL, theme.FAINT if has_cursor else "", 1)
        if card:
            photo = card.photo
            picture = pen.picture(self._room(cell), card, 1 if photo.online and photo.rating >= 0 else 0.55)
            pen.badges(picture, photo, self._burst(position))
            name = words.short_path(photo.path) if self.tiles.copies else words.path(photo.path.name)
            pen.caption(cell, name, theme.TEXT if selected else theme.DIM, _figures(photo))


def _figures(photo: Photo) -> list[tuple[str, str]]:
    figures = [("tag", str(len(photo.tags)))] if photo.tags else []
    if photo.rating:
        figures.append(("star", str(photo.rating)) if photo.rating > 0 else ("cross", ""))
    return figures
