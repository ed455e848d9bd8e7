"""What all views of tiles share: layout, loading, painting and a cursor that the keys move."""

from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from phototagger.gui import theme, words
from phototagger.gui.session.session import Session
from phototagger.gui.tiles.cards import Card, Cards
from phototagger.gui.tiles.layout import Cell, Layout, Rect
from phototagger.gui.tiles.painting import CAPTION, PADDING, TilePainter, device_box
from phototagger.gui.tiles.tiles import Tiles
from phototagger.plugin_api import Ints

SHAPE = 0.8  # of a picture's room: most photos lie on their side


class TileView(QAbstractScrollArea):
    """Drawn by hand: Qt's item views take time for every row, and can't give groups a title."""

    background = theme.CANVAS

    chosen_changed = Signal()
    opened = Signal()
    menu_asked = Signal(QPoint)

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "canvas")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tiles, self.current, self.tile_size = Tiles(), 0, 160
        self.places = Layout(0, self.tiles.starts, Cell(1, 1, 1))
        self.cards = Cards(session, self)
        self.cards.arrived.connect(self._repaint_photos)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # lets scrolling move the pixels

    def chosen(self) -> Ints:
        """The photos that commands apply to."""
        return self.tiles.covered_by([self.current] if self.current < self.places.count else [])

    def select_all(self) -> None:
        """What Ctrl+A does."""

    def set_tile_size(self, size: int) -> None:
        self.tile_size = size
        self._lay_out()

    def move_to(self, position: int, modifiers: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> None:
        if self.places.count:
            self._repaint([self.current])
            self.current = max(0, min(position, self.places.count - 1))
            self._moved(modifiers)
            self.reveal()
            if card := self.card(self.current):
                self.setAccessibleDescription(self._describe(card))
            self._repaint([self.current])
            self.chosen_changed.emit()

    def reveal(self) -> None:
        cell, bar = self.places.rect(self.current), self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), cell.bottom + 8 - self.viewport().height()), cell.y - 8))

    def card(self, position: int) -> Card | None:
        return self.cards.get(int(self.tiles.ids[position]))

    def on_screen(self) -> range:
        top = self.verticalScrollBar().value()
        return self.places.between(top, top + self.viewport().height())

    def is_filled(self) -> bool:
        """Whether there are tiles on screen, and each has its picture."""
        return bool(shown := self.on_screen()) and all(map(self.card, shown))

    def rect_of(self, position: int) -> Rect:
        return self.places.rect(position).raised(self.verticalScrollBar().value())

    def position_at(self, point: QPoint) -> int | None:
        return self.places.at(point + QPoint(0, self.verticalScrollBar().value()))

    def paintEvent(self, event: QPaintEvent) -> None:
        top, region = self.verticalScrollBar().value(), cast(Iterable[QRect], event.region())
        stale = [Rect(each.x(), each.y(), each.width(), each.height()) for each in region]
        upper, lower = top + event.rect().top(), top + event.rect().bottom()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(self.background))
            pen = TilePainter(painter, self.devicePixelRatioF())
            for group, line in self.places.titles_between(upper, lower):
                pen.title(line.raised(top), self.tiles.titles[group])
            for position in self.places.between(upper, lower):
                if any(map((cell := self.rect_of(position)).overlaps, stale)):
                    self._paint(pen, position, cell, self.card(position))
        self._want_cards()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(0, dy)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._repaint([self.current])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._repaint([self.current])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, page = Qt.Key, max(1, self.viewport().height() // self.places.cell.height)
        steps = {
            key.Key_Left: -1,
            key.Key_Right: 1,
            key.Key_Home: -len(self.tiles),
            key.Key_End: len(self.tiles),
        }
        lines = {key.Key_Up: -1, key.Key_Down: 1, key.Key_PageUp: -page, key.Key_PageDown: page}
        if (pressed := key(event.key())) in steps:
            self.move_to(self.current + steps[pressed], event.modifiers())
        elif pressed in lines and self.places.count:
            self.move_to(self.places.lines_away(self.current, lines[pressed]), event.modifiers())
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_asked.emit(self.viewport().mapToGlobal(self.rect_of(self.current).centre))
        elif self.position_at(event.pos()) is not None:
            self.menu_asked.emit(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        if (position := self.position_at(event.pos())) is not None and (card := self.card(position)):
            QToolTip.showText(
                event.globalPos(), words.tooltip(self._describe(card)), self, QRect(*self.rect_of(position))
            )
        return True

    def _want_cards(self) -> None:
        """Those on screen, then a screenful below, then one above."""
        if shown := self.on_screen():
            ids, ahead = self.tiles.ids[: self.places.count], len(shown)
            near = ids[shown.start : shown.stop + ahead], ids[max(0, shown.start - ahead) : shown.start]
            box = device_box(*self._room(self.rect_of(0))[2:], self.devicePixelRatioF())
            self.cards.want(near[0].tolist() + near[1].tolist(), box)

    def _repaint(self, positions: Iterable[int]) -> None:
        for position in positions:
            self.viewport().update(*self.rect_of(position))

    def _repaint_photos(self, ids: list[int]) -> None:
        shown = self.on_screen()
        listed = zip(shown, self.tiles.ids[shown.start : shown.stop].tolist(), strict=True)
        self._repaint(position for position, photo in listed if photo in ids)

    def _describe(self, card: Card) -> str:
        return f"{words.path(card.photo.path.name)}\n{', '.join(map(words.keyword, card.photo.tags))}".strip()

    def _lay_out(self) -> None:
        self.places = self._layout()
        self.current = max(0, min(self.current, self.places.count - 1))
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self.places.height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self.places.cell.height // 4)
        self.viewport().update()

    def _cell(self) -> Cell:
        room = max(1, self.viewport().width() - 16)
        columns = max(1, round(room / self.tile_size))
        return Cell(columns, max(1, room // columns), round(room // columns * SHAPE) + CAPTION)

    def _layout(self) -> Layout:
        return Layout(len(self.tiles), self.tiles.starts, self._cell())

    def _room(self, cell: Rect) -> Rect:
        """The part of a cell that its picture may fill."""
        return cell.inset(PADDING, CAPTION + 4)

    def _burst(self, position: int) -> int:
        return len(self.tiles.bursts.get(int(self.tiles.ids[position]), ()))

    def _moved(self, modifiers: Qt.KeyboardModifier) -> None:
        """The cursor is on another tile."""

    def _paint(self, pen: TilePainter, position: int, cell: Rect, card: Card | None) -> None:
        raise NotImplementedError
