"""How the parts of a tile are drawn."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from phototagger import Photo
from phototagger.gui import theme
from phototagger.gui.tiles.cards import Card

PADDING = 7
CAPTION = 20
GLYPH = 12

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_SHADE = QColor(0, 0, 0, 175)


class TilePainter:
    def __init__(self, painter: QPainter, ratio: float) -> None:
        self._painter, self._ratio = painter, ratio
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self._metrics = painter.fontMetrics()

    def plate(self, cell: QRect, fill: str, edge: str = "", width: float = 2) -> None:
        painter = self._painter
        painter.setPen(QPen(QColor(edge), width) if edge else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        inset = 2 + (width / 2 if edge else 0)
        painter.drawRoundedRect(QRectF(cell).adjusted(inset, inset, -inset, -inset), 5, 5)

    def picture(self, room: QRect, card: Card | None, opacity: float = 1) -> QRect:
        """Uncropped, in the middle of its room. Returns where that is."""
        if card is None:
            return room
        if card.picture is None:
            self.glyph("warning", theme.FAINT, room.center() - QPoint(14, 14), 28)
            return room
        size = card.picture.size().toSizeF() / self._ratio
        if card.box != device_box(room.size(), self._ratio):  # until it comes in the new size
            size = size.scaled(room.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
        left, top = (room.width() - size.width()) // 2, (room.height() - size.height()) // 2
        place = QRectF(room.x() + left, room.y() + top, size.width(), size.height())
        self._painter.setOpacity(opacity)
        self._painter.drawPixmap(place, card.picture, QRectF(card.picture.rect()))
        self._painter.setOpacity(1)
        return place.toRect()

    def badges(self, picture: QRect, photo: Photo, burst: int) -> None:
        if burst:
            self._pill(picture.topRight() + QPoint(-3, 4), str(burst + 1), "burst", leftwards=True)
        if not photo.online:
            self._pill(picture.bottomLeft() + QPoint(4, -20), "Offline", "offline")
        if photo.raw:
            self._pill(picture.bottomRight() + QPoint(-3, -20), "RAW+JPEG", leftwards=True)

    def caption(self, line: QRect, text: str, colour: str, figures: list[tuple[str, str]]) -> None:
        """Text on the left and, from the right, figures with their icons."""
        right = line.right() + 1
        self._painter.setPen(QColor(theme.DIM))
        for icon, figure in figures:
            width = self._metrics.horizontalAdvance(figure)
            right -= width
            self._painter.drawText(QRect(right, line.y(), width + 2, line.height()), _LEFT, figure)
            if icon:
                right -= GLYPH + 2
                self.glyph(icon, theme.DIM, QPoint(right, line.center().y() - GLYPH // 2 + 1))
            right -= 6
        self._painter.setPen(QColor(colour))
        self._painter.drawText(
            line, _LEFT, self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, right - line.x())
        )

    def disc(self, corner: QPoint, colour: str, icon: str) -> None:
        """Hollow without an icon."""
        self._painter.setPen(Qt.PenStyle.NoPen if icon else QPen(QColor(colour), 1.5))
        self._painter.setBrush(QColor(colour) if icon else _SHADE)
        self._painter.drawEllipse(QRect(corner, QSize(20, 20)))
        if icon:
            self.glyph(icon, theme.CANVAS, corner + QPoint(3, 3), 14)

    def title(self, line: QRect, text: str) -> None:
        painter, font = self._painter, self._painter.font()
        painter.save()
        font.setPixelSize(13)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(theme.TEXT))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, line.width() - 8)
        painter.drawText(line.adjusted(4, 6, 0, 0), _LEFT, shown)
        painter.restore()

    def glyph(self, name: str, colour: str, corner: QPoint, size: int = GLYPH) -> None:
        self._painter.drawPixmap(corner, theme.glyph(name, colour, size, self._ratio))

    def _pill(self, corner: QPoint, text: str, icon: str = "", leftwards: bool = False) -> None:
        indent = 5 + (GLYPH + 3 if icon else 0)
        width = indent + self._metrics.horizontalAdvance(text) + 5
        pill = QRect(corner.x() - width * leftwards, corner.y(), width, 17)
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(_SHADE)
        self._painter.drawRoundedRect(pill, 4, 4)
        if icon:
            self.glyph(icon, theme.TEXT, pill.topLeft() + QPoint(5, 2))
        self._painter.setPen(QColor(theme.TEXT))
        self._painter.drawText(pill.adjusted(indent, 0, 0, 0), _LEFT, text)


def device_box(size: QSize, ratio: float) -> tuple[int, int]:
    return max(1, round(size.width() * ratio)), max(1, round(size.height() * ratio))


def caption_line(cell: QRect) -> QRect:
    return QRect(cell.x() + PADDING + 2, cell.bottom() - CAPTION - 3, cell.width() - 2 * PADDING - 4, CAPTION)
