"""What the window needs of a page."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from phototagger.gui.tiles.view import TileView


class PageWidget(QFrame):
    """A page does no work while it is out of sight."""

    view: TileView | None = None
    """Its tiles, if it has any."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "canvas")
        self._outdated = True

    def outdate(self) -> None:
        self._outdated = not self.isVisible()
        if self.isVisible():
            self.reload()

    def reload(self) -> None:
        """What it shows is no longer what was asked for."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self.outdate()


class Deck(QStackedWidget):
    """Shows one of its widgets, and keeps the keyboard with whichever that is."""

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        for widget in widgets:
            self.addWidget(widget)
        self.setFocusProxy(widgets[0])

    def turn_to(self, widget: QWidget) -> None:
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        self.setFocusProxy(widget)
        self.setCurrentWidget(widget)
        if had_focus:
            widget.setFocus()
