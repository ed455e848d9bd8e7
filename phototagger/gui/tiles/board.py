"""One screenful of suggestions to tick and knock out. It never scrolls, so nothing unseen is decided."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from phototagger import Suggestion
from phototagger.gui import theme, words
from phototagger.gui.session.session import Session
from phototagger.gui.tiles.cards import Card
from phototagger.gui.tiles.layout import Layout, Rect
from phototagger.gui.tiles.painting import TilePainter
from phototagger.gui.tiles.tiles import Tiles
from phototagger.gui.tiles.view import TileView

MOST = 200  # tiles on a page


class Mark(Enum):
    YES = auto()
    NO = auto()
    OPEN = auto()


_PLATES = {Mark.YES: "#26352d", Mark.NO: "#3a2322", Mark.OPEN: theme.PANEL}
_DISCS = {
    Mark.YES: (theme.ACCEPTED, "check"),
    Mark.NO: (theme.REJECTED, "cross"),
    Mark.OPEN: (theme.TEXT, ""),
}
_KEYS = {Qt.Key.Key_Delete: Mark.NO, Qt.Key.Key_Backspace: Mark.NO, Qt.Key.Key_U: Mark.OPEN}


class Board(TileView):
    marked = Signal()
    """What a commit would do has changed."""

    def __init__(self, session: Session, name: str, names_tags: bool = False) -> None:
        super().__init__(session, name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.suggestions: Sequence[Suggestion] = ()
        self.by_hand: dict[int, Mark] = {}
        self._tick_from, self._names_tags = 0.0, names_tags
        self.cards.arrived.connect(lambda _: self.marked.emit())

    def show_page(self, suggestions: Sequence[Suggestion], by_hand: Mapping[int, Mark] | None = None) -> None:
        """As many of them as fit."""
        self.suggestions, self.by_hand = suggestions, dict(by_hand or {})
        self.tiles, self.current = Tiles.of(suggestions), 0
        self._lay_out()

    def tick_from(self, confidence: float) -> None:
        self._tick_from = confidence
        self._mark([], Mark.OPEN)

    def mark_of(self, position: int) -> Mark:
        return self.by_hand.get(position) or (Mark.YES if self._is_confident(position) else Mark.OPEN)

    def with_mark(self, mark: Mark) -> list[int]:
        return [position for position in range(self.places.count) if self.mark_of(position) is mark]

    def count_confident(self) -> int:
        """On this page and beyond it."""
        return sum(map(self._is_confident, range(len(self.suggestions))))

    def toggle(self) -> None:
        """Ticked and knocked out swap. A tile that began undecided can also get back there."""
        if self.places.count:
            after_no = Mark.YES if self._is_confident(self.current) else Mark.OPEN
            following = {Mark.OPEN: Mark.YES, Mark.YES: Mark.NO, Mark.NO: after_no}
            self._mark([self.current], following[self.mark_of(self.current)])

    def select_all(self) -> None:
        self._mark(self.with_mark(Mark.OPEN), Mark.YES)

    def knock_out_rest(self) -> None:
        self._mark(self.with_mark(Mark.OPEN), Mark.NO)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (position := self.position_at(event.position().toPoint())) is None:
            return
        last = self.current
        self.move_to(position)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._mark(range(min(last, position), max(last, position) + 1), self.mark_of(last))
        else:
            self.toggle()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle()
        elif (
            mark := _KEYS.get(Qt.Key(event.key()))
        ) is Mark.NO and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.knock_out_rest()
        elif mark and self.places.count:
            self._mark([self.current], mark)
        else:
            super().keyPressEvent(event)

    def _is_confident(self, position: int) -> bool:
        return round(self.suggestions[position].confidence, 2) >= self._tick_from  # as its caption rounds

    def _mark(self, positions: Sequence[int], mark: Mark) -> None:
        self.by_hand |= dict.fromkeys(positions, mark)
        self.viewport().update()
        self.marked.emit()

    def _lay_out(self) -> None:
        super()._lay_out()
        self.marked.emit()
        self.chosen_changed.emit()

    def _layout(self) -> Layout:
        cell = self._cell()
        room = max(1, self.viewport().height() - 2 * cell.margin)
        lines = max(1, round(room / cell.height))
        return Layout(
            min(len(self.tiles), lines * cell.columns), self.tiles.starts, cell._replace(height=room // lines)
        )

    def _paint(self, pen: TilePainter, position: int, cell: Rect, card: Card | None) -> None:
        mark, suggestion = self.mark_of(position), self.suggestions[position]
        pen.plate(
            cell, _PLATES[mark], theme.TEXT if position == self.current and self.hasFocus() else "", 1.5
        )
        if card:
            picture = pen.picture(self._room(cell), card, 0.3 if mark is Mark.NO else 1)
            pen.badges(picture, card.photo, self._burst(position))
        pen.disc(cell.x + 9, cell.y + 9, *_DISCS[mark])
        sure = words.percent(suggestion.confidence)
        if self._names_tags:
            pen.caption(cell, words.keyword(suggestion.tag), theme.TEXT, [("", sure)])
        else:
            pen.caption(
                cell,
                sure,
                theme.SUGGESTED,
                [("tag", str(len(tags)))] if (tags := suggestion.photo.tags) else [],
            )
