"""Works a window by mouse and keys, and waits for what a user would wait for."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTreeWidgetItemIterator,
)

from phototagger.gui.session.workers import Lane

PATIENCE_MS = 60_000
LEFT = Qt.MouseButton.LeftButton
PLAIN, SHIFT, CONTROL = (
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
)


class User:
    def __init__(self, qtbot, window, library):
        self._qtbot, self.window, self.library = qtbot, window, library
        self.session, self.state, self.status = window.session, window.state, window.status
        self.workspace = workspace = window.workspace
        self.stage, self.sidebar, self.inspector = workspace.stage, workspace.sidebar, workspace.inspector
        self.grid, self.review = workspace.stage.photos.grid, workspace.stage.review

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait_for_photos(self, count):
        self.wait(lambda: self.state.listed.value == count and self.grid.is_filled())

    def wait_for_keyword(self, tag):
        self.wait(lambda: tag in self.session.vocabulary.value.by_path)

    def wait_for_page(self, page):
        self.wait(lambda: page.board.isVisible() and page.commit_button.isEnabled())

    def wait_for_training(self):
        self.wait(lambda: not self.session.jobs.on(Lane.TRAINING) and not self.library.needs_training)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._keyboard(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        for character in text:
            QTest.keyClicks(self._keyboard(), character)
            QApplication.processEvents()  # lets a popup open

    def click(self, widget):
        self.wait(lambda: widget.isVisible() and widget.isEnabled())
        QTest.mouseClick(widget, LEFT, pos=widget.rect().center())

    def click_button(self, text):
        def find():
            buttons = (self._dialog() or self.window).findChildren(QAbstractButton)
            return [each for each in buttons if each.isVisible() and each.text().startswith(text)]

        self.wait(find)
        self.click(find()[0])

    def click_tile(self, view, position, held=PLAIN):
        QTest.mouseClick(view.viewport(), LEFT, held, view.rect_of(position).centre)

    def select(self, *names):
        for number, name in enumerate(names):
            position = self.names(self.grid).index(name)
            self.grid.verticalScrollBar().setValue(self.grid.places.rect(position).y)
            self.click_tile(self.grid, position, CONTROL if number else PLAIN)

    def row_centre(self, outline, text):
        def find():
            items = (each.value() for each in QTreeWidgetItemIterator(outline))
            return next((item for item in items if item.text(0) == text), None)

        self.wait(lambda: find() is not None)
        outline.scrollToItem(find())
        return outline.visualItemRect(find()).center()

    def click_row(self, outline, text):
        QTest.mouseClick(outline.viewport(), LEFT, pos=self.row_centre(outline, text))

    def open_menu_of(self, outline, text):
        point = self.row_centre(outline, text)
        viewport = outline.viewport()
        QApplication.sendEvent(
            viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
        )
        self.wait(QApplication.activePopupWidget)
        return QApplication.activePopupWidget()

    def choose(self, menu, *texts):
        """Click through a menu, or the menu bar."""
        for text in texts:
            action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            if text != texts[-1]:
                self.wait(lambda menu=menu: QApplication.activePopupWidget() not in (None, menu))
                menu = QApplication.activePopupWidget()

    def choose_in_bar(self, *texts):
        self._keyboard()
        self.choose(self.window.menuBar(), *texts)

    def dialog(self):
        self.wait(self._dialog)
        return self._dialog()

    def wait_until_closed(self):
        self.wait(lambda: not self._dialog())

    def pick_path(self, path):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def names(self, view):
        """Of the photos that a view lists."""
        return [photo.path.name for photo in self.library.photos_by_id(view.tiles.ids[: view.places.count])]

    def selected(self):
        return {photo.path.name for photo in self.library.photos_by_id(self.state.selection.value)}

    def having(self, tag):
        return {photo.path.name for photo in self.library.photos() if tag in photo.tags}

    def suggested(self):
        rows = self.inspector.suggestions.rows
        return [each.suggestion.tag for each in rows if each.isVisible() and each.isEnabled()]

    def _dialog(self):
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def _keyboard(self):
        """There is no window manager to hand the keyboard back when a dialog or a popup closes."""
        if popup := QApplication.activePopupWidget():
            return popup
        top = self._dialog() or self.window
        if QApplication.focusWindow() is not top.windowHandle():
            top.activateWindow()
            self.wait(lambda: QApplication.focusWindow() is top.windowHandle())
        return QApplication.focusWidget() or top
