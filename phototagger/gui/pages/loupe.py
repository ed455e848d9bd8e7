"""One photo, as large as there is room for or at 100%."""

from typing import NamedTuple

from PIL.Image import Image
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHideEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)

from phototagger import Library, UnreadableFile
from phototagger.gui import theme, words
from phototagger.gui.pages.page import PageWidget
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.tiles.cards import Box, fitted, to_qt
from phototagger.gui.tiles.painting import device_box
from phototagger.gui.tiles.view import TileView

FOOTER = 30
PAN_STEP = 0.25  # of the screen, for each press of an arrow


class Decoded(NamedTuple):
    photo: int
    box: Box
    full: Image | None
    fit: QImage | None
    failure: str = ""


class Loupe(PageWidget):
    def __init__(self, session: Session, state: ViewState) -> None:
        super().__init__()
        self.setAccessibleName("Loupe")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._state = state
        self._decoded: dict[int, Decoded] = {}
        self._decoding = session.query(self, self._take)
        self._asked: tuple[int, Box] | None = None
        self.centre: QPointF | None = None
        """At 100%, the point in the middle of the screen, as shares of the photo's sides."""
        self._grabbed: QPointF | None = None
        self._dragged = False

    @property
    def shown(self) -> Decoded | None:
        return self._decoded.get(near[0]) if (near := self._near()) else None

    def follow(self, view: TileView) -> None:
        """Show the tile under its cursor."""
        self.view = view
        if not self._near():
            self._state.in_loupe.set(False)
        self._decode_next()
        self.update()

    def toggle_zoom(self, at: QPointF | None = None) -> None:
        self.centre = None if self.centre else at or QPointF(0.5, 0.5)
        self.setCursor(Qt.CursorShape.OpenHandCursor if self.centre else Qt.CursorShape.ArrowCursor)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self.view and self._near()):
            return
        shown, card = self.shown, self.view.card(self.view.current)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            if shown and shown.full and self.centre:
                part = to_qt(shown.full.crop(self._crop(shown.full, self.centre)))
                painter.drawImage(self._middle(part.size().toSizeF() / self.devicePixelRatioF()), part)
            else:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                if shown and shown.fit:
                    painter.drawImage(self._fit(shown.fit.size().toSizeF()), shown.fit)
                elif card and card.picture:
                    painter.drawImage(self._fit(card.picture.size().toSizeF()), card.picture.toImage())
            name = words.path(card.photo.path.name) if card else ""
            note = (shown.failure or ("100%" if self.centre else "")) if shown else "Loading…"
            place = f"{self.view.current + 1:,} of {self.view.places.count:,}"
            painter.setPen(QColor(theme.DIM))
            footer = QRect(12, self.height() - FOOTER, self.width() - 24, FOOTER)
            text = "   ·   ".join(filter(None, [name, place, note]))
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, footer.width())
            painter.drawText(footer, Qt.AlignmentFlag.AlignCenter, text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        ways = {key.Key_Left: (-1, 0), key.Key_Right: (1, 0), key.Key_Up: (0, -1), key.Key_Down: (0, 1)}
        way = ways.get(key(event.key()))
        if event.key() in (key.Key_Space, key.Key_Return, key.Key_Enter):
            self._state.in_loupe.set(False)
        elif way and self.centre and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pan(QPointF(way[0] * self.width(), way[1] * self.height()) * PAN_STEP)
        elif way and self.view:
            self.view.move_to(self.view.current + sum(way))
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grabbed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed and (self._dragged or (self._grabbed - event.position()).manhattanLength() > 4):
            self._pan(self._grabbed - event.position())
            self._grabbed, self._dragged = event.position(), True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grabbed and not self._dragged and (shown := self.shown) and shown.fit:
            place = self._fit(shown.fit.size().toSizeF())
            inside = event.position() - place.topLeft()
            self.toggle_zoom(QPointF(inside.x() / place.width(), inside.y() / place.height()))
        self._grabbed = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._pan(-(event.pixelDelta() or event.angleDelta()).toPointF())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.view:
            self.view.menu_asked.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._decode_next()

    def showEvent(self, event: object) -> None:
        self._decode_next()

    def hideEvent(self, event: QHideEvent) -> None:
        self._decoding.drop()
        self._decoded, self._asked = {}, None
        if self.centre:
            self.toggle_zoom()

    def _near(self) -> list[int]:
        """The photo on show, the next and the one before."""
        if not (view := self.view):
            return []
        return [
            int(view.tiles.ids[at])
            for step in (0, 1, -1)
            if 0 <= (at := view.current + step) < view.places.count
        ]

    def _decode_next(self) -> None:
        if not self.isVisible():
            return
        near, box = self._near(), self._box()
        self._decoded = {photo: self._decoded[photo] for photo in near if photo in self._decoded}
        photo = next(
            (each for each in near if each not in self._decoded or self._decoded[each].box != box), None
        )
        if photo is not None and self._asked != (photo, box):
            self._asked, full = (photo, box), self._decoded[photo].full if photo in self._decoded else None
            self._decoding.ask(lambda library: _decode(library, photo, box, full))

    def _take(self, decoded: Decoded) -> None:
        self._decoded[decoded.photo], self._asked = decoded, None
        self._decode_next()
        self.update()

    def _room(self) -> QRect:
        return self.rect().adjusted(12, 12, -12, -FOOTER)

    def _box(self) -> Box:
        room = self._room()
        return device_box(room.width(), room.height(), self.devicePixelRatioF())

    def _fit(self, size: QSizeF) -> QRectF:
        return self._middle(size.scaled(self._room().size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio))

    def _middle(self, size: QSizeF) -> QRectF:
        room = self._room()
        inset = QPoint(int(room.width() - size.width()) // 2, int(room.height() - size.height()) // 2)
        return QRectF((room.topLeft() + inset).toPointF(), size)

    def _crop(self, full: Image, centre: QPointF) -> tuple[int, int, int, int]:
        width, height = map(min, self._box(), full.size)
        left = max(0, min(round(centre.x() * full.width - width / 2), full.width - width))
        top = max(0, min(round(centre.y() * full.height - height / 2), full.height - height))
        return left, top, left + width, top + height

    def _pan(self, by: QPointF) -> None:
        if self.centre and (shown := self.shown) and (full := shown.full):
            left, top, right, bottom = self._crop(full, self.centre)
            by = by * self.devicePixelRatioF()
            self.centre = QPointF(
                ((left + right) / 2 + by.x()) / full.width, ((top + bottom) / 2 + by.y()) / full.height
            )
            self.update()


def _decode(library: Library, photo_id: int, box: Box, full: Image | None) -> Decoded:
    photo = library.photos_by_id([photo_id])[0]
    try:
        full = full or library.image(photo)
        return Decoded(photo_id, box, full, fitted(full, box))
    except UnreadableFile as error:
        failure = words.path(str(error)) if photo.online else "Offline: this is its thumbnail"
    try:
        return Decoded(photo_id, box, None, fitted(library.thumbnail(photo), box), failure)
    except UnreadableFile:
        return Decoded(photo_id, box, None, None, failure)
