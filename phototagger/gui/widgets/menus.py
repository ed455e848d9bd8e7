"""Menus and their entries."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from phototagger.gui import words


def add(menu: QMenu, text: str, act: Callable[[], object], *keys: str | QKeySequence.StandardKey) -> QAction:
    action = menu.addAction(words.literal(text))
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: act())
    return action


def add_choice(menu: QMenu, text: str, chosen: bool, act: Callable[[], object]) -> QAction:
    action = add(menu, text, act)
    action.setCheckable(True)
    action.setChecked(chosen)
    return action


def passing(parent: QWidget) -> QMenu:
    """A context menu, which is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def refilled(parent: QWidget, title: str, fill: Callable[[QMenu], None]) -> QMenu:
    """A menu that is made afresh each time it opens."""
    menu = QMenu(title, parent)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return menu
