"""How the parts of a tile are drawn.

PySide hands the interpreter to another thread whenever it frees a Qt object, even a QRect. So that a
frame doesn't wait for busy workers at every step, all here is drawn from plain numbers and cached objects.
"""

from functools import cache, lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap

from phototagger import Photo
from phototagger.gui import theme
from phototagger.gui.tiles.cards import Card
from phototagger.gui.tiles.layout import Rect

PADDING = 7
CAPTION = 20
GLYPH = 12
DISC = 20
PILL = 17
SHADE = "#af000000"


class TilePainter:
    def __init__(self, painter: QPainter, ratio: float) -> None:
        self._painter, self._ratio = painter, ratio
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._metrics = painter.fontMetrics()

    def plate(self, cell: Rect, fill: str, edge: str = "", weight: float = 2) -> None:
        self._rounded(cell.inset(2, 2), 5, fill, edge, weight)

    def picture(self, room: Rect, card: Card | None, opacity: float = 1) -> Rect:
        """Uncropped, in the middle of its room. Returns where that is."""
        if card is None:
            return room
        if card.picture is None:
            place = room.middle(28, 28)
            self._glyph("warning", theme.FAINT, place.x, place.y, 28)
            return room
        width, height = card.picture.width(), card.picture.height()
        scale = min(room.width / width, room.height / height)
        place = room.middle(round(width * scale), round(height * scale))
        self._painter.setOpacity(opacity)
        self._painter.drawPixmap(*place, card.picture)
        self._painter.setOpacity(1)
        return place

    def badges(self, picture: Rect, photo: Photo, burst: int) -> None:
        inner = picture.inset(4, 4)
        if burst:
            self._pill(inner.right, inner.y, str(burst + 1), "burst", leftwards=True)
        if not photo.online:
            self._pill(inner.x, inner.bottom - PILL, "Offline", "offline")
        if photo.raw:
            self._pill(inner.x, inner.bottom - (PILL if photo.online else 2 * PILL + 2), "RAW+JPEG")

    def caption(self, cell: Rect, text: str, colour: str, figures: list[tuple[str, str]]) -> None:
        """Text on the left and, from the right, figures with their icons."""
        left, right, baseline = cell.x + PADDING + 2, cell.right - PADDING - 2, cell.bottom - 9
        for icon, figure in figures:
            right -= self._metrics.horizontalAdvance(figure)
            self._text(right, baseline, figure, theme.DIM)
            if icon:
                right -= GLYPH + 2
                self._glyph(icon, theme.DIM, right, baseline - GLYPH + 2)
            right -= 6
        self._text(
            left, baseline, self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, right - left), colour
        )

    def disc(self, x: int, y: int, colour: str, icon: str) -> None:
        """Hollow without an icon."""
        self._rounded(Rect(x, y, DISC, DISC), DISC / 2, colour if icon else SHADE, colour, 1.5)
        if icon:
            self._glyph(icon, theme.CANVAS, x + 3, y + 3, 14)

    def title(self, line: Rect, text: str) -> None:
        painter, font = self._painter, self._painter.font()
        painter.save()
        font.setPixelSize(13)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, line.width - 8)
        self._text(line.x + 4, line.bottom - 10, shown, theme.TEXT)
        painter.restore()

    def _pill(self, x: int, y: int, text: str, icon: str = "", leftwards: bool = False) -> None:
        indent = 5 + (GLYPH + 3 if icon else 0)
        width = indent + self._metrics.horizontalAdvance(text) + 5
        x -= width * leftwards
        self._rounded(Rect(x, y, width, PILL), 4, SHADE)
        if icon:
            self._glyph(icon, theme.TEXT, x + 5, y + 2)
        self._text(x + indent, y + 13, text, theme.TEXT)

    def _text(self, x: int, baseline: int, text: str, colour: str) -> None:
        self._painter.setPen(_pen(colour))
        self._painter.drawText(x, baseline, text)

    def _glyph(self, name: str, colour: str, x: int, y: int, size: int = GLYPH) -> None:
        self._painter.drawPixmap(x, y, theme.glyph(name, colour, size, self._ratio))

    def _rounded(self, place: Rect, radius: float, fill: str, edge: str = "", weight: float = 0) -> None:
        shape = _shape(max(1, place.width), max(1, place.height), radius, fill, edge, weight, self._ratio)
        self._painter.drawPixmap(place.x, place.y, shape)


def device_box(width: int, height: int, ratio: float) -> tuple[int, int]:
    return max(1, round(width * ratio)), max(1, round(height * ratio))


@cache
def _pen(colour: str) -> QPen:
    return QPen(QColor(colour))


@lru_cache(64)
def _shape(
    width: int, height: int, radius: float, fill: str, edge: str, weight: float, ratio: float
) -> QPixmap:
    shape = QPixmap(*device_box(width, height, ratio))
    shape.setDevicePixelRatio(ratio)
    shape.fill(Qt.GlobalColor.transparent)
    inset = weight / 2 if edge else 0
    with QPainter(shape) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(edge), weight) if edge else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(QRectF(inset, inset, width - 2 * inset, height - 2 * inset), radius, radius)
    return shape
