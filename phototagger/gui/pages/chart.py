"""Precision against confidence."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from phototagger.gui import theme
from phototagger.gui.words import counted
from phototagger.learning.report_card import CurvePoint

TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
_Align = Qt.AlignmentFlag


class PrecisionChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chart of precision against confidence")
        self.setMouseTracking(True)
        self.setMinimumSize(320, 260)
        self.curve: Sequence[CurvePoint] = ()
        self._pointed = 0.8

    def show_curve(self, curve: Sequence[CurvePoint]) -> None:
        self.curve = curve
        self.setAccessibleDescription(" ".join(map(_reading, curve)))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self._plot()
        self._pointed = (event.position().x() - plot.left()) / plot.width()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter)
            if not self.curve:
                return
            painter.setPen(QPen(QColor(theme.ACCENT), 2))
            painter.drawPolyline([self._place(point.confidence, point.precision) for point in self.curve])
            point = min(self.curve, key=lambda each: abs(each.confidence - self._pointed))
            painter.setBrush(QColor(theme.TEXT))
            painter.drawEllipse(self._place(point.confidence, point.precision), 4.0, 4.0)
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(QRectF(0, 0, self.width(), 22), _Align.AlignCenter, _reading(point))

    def _paint_axes(self, painter: QPainter) -> None:
        for tick in TICKS:
            painter.setPen(QPen(QColor(theme.RAISED), 1))
            painter.drawLine(self._place(0, tick), self._place(1, tick))
            painter.setPen(QColor(theme.DIM))
            left, below = self._place(0, tick), self._place(tick, 0)
            painter.drawText(QRectF(0, left.y() - 9, left.x() - 6, 18), _Align.AlignRight, f"{tick:.0%}")
            painter.drawText(QRectF(below.x() - 24, below.y() + 4, 48, 18), _Align.AlignCenter, f"{tick:.0%}")
        plot = self._plot()
        caption = QRectF(plot.left(), plot.bottom() + 24, plot.width(), 20)
        painter.drawText(caption, _Align.AlignCenter, "Accepting from this confidence up")
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-plot.bottom(), 0, plot.height(), 18), _Align.AlignCenter, "Right")
        painter.restore()

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(62, 38, -22, -46)

    def _place(self, confidence: float, precision: float) -> QPointF:
        plot = self._plot()
        return QPointF(plot.left() + confidence * plot.width(), plot.bottom() - precision * plot.height())


def _reading(point: CurvePoint) -> str:
    made = counted(point.suggested, "suggestion")
    return f"From {point.confidence:.0%} up, {point.precision:.0%} of {made} were right."
