"""The keyword tree: click to filter, drop photos on a keyword, drag a keyword under another."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from phototagger import names
from phototagger.gui import theme, words
from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.session.vocabulary import Vocabulary
from phototagger.gui.tiles.grid import SELECTION_TYPE
from phototagger.gui.widgets import menus
from phototagger.gui.widgets.basics import column, row
from phototagger.gui.widgets.outline import Outline, Row

KEYWORD_TYPE = "application/x-phototagger-keyword"


class KeywordTree(Outline):
    def __init__(self, state: ViewState, commands: KeywordCommands) -> None:
        super().__init__("Keywords")
        self._state, self._commands = state, commands
        self.setDragDropMode(Outline.DragDropMode.DragDrop)
        self.setDropIndicatorShown(False)
        self.setAutoExpandDelay(700)
        self.picked.connect(self._filter_by)
        self.menu_asked.connect(self._show_menu)
        state.filter.watch(self._mark_filter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2 and self.current_key():
            self._commands.rename(self.current_key())
        elif event.key() == Qt.Key.Key_Delete and self.selectedItems():
            self._commands.delete(self.current_key())
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag, data = QDrag(self), QMimeData()
        data.setData(KEYWORD_TYPE, self.current_key().encode())
        drag.setMimeData(data)
        drag.setPixmap(theme.glyph("tag", theme.TEXT, 22, self.devicePixelRatioF()))
        drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            event.mimeData().hasFormat(SELECTION_TYPE) or event.mimeData().hasFormat(KEYWORD_TYPE)
        )

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls at the edges
        self.mark(target := self.key_at(event.position().toPoint()))
        event.setAccepted(bool(target) or event.mimeData().hasFormat(KEYWORD_TYPE))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._mark_filter()

    def dropEvent(self, event: QDropEvent) -> None:
        target = self.key_at(event.position().toPoint())
        if dragged := bytes(event.mimeData().data(KEYWORD_TYPE).data()).decode():
            if target not in (dragged, names.parent(dragged)):
                self._commands.move_under(dragged, target)
        elif target:
            self._commands.give([target])
        self.stopAutoScroll()
        self._mark_filter()
        event.accept()

    def _filter_by(self, tag: str) -> None:
        wanted = self._state.filter.value
        flag = "" if wanted.flag == "untagged" else wanted.flag
        self._state.browse(replace(wanted, keyword="" if wanted.keyword == tag else tag, flag=flag))

    def _mark_filter(self) -> None:
        self.mark(self._state.filter.value.keyword)

    def _show_menu(self, tag: str, at: QPoint) -> None:
        menu = menus.passing(self)
        self._commands.fill(menu, tag)
        menu.popup(at)


class KeywordBrowser(QWidget):
    """The tree, under a box that narrows it."""

    def __init__(self, session: Session, state: ViewState, commands: KeywordCommands) -> None:
        super().__init__()
        self._vocabulary = session.vocabulary
        self.tree = KeywordTree(state, commands)
        self.finder = QLineEdit(placeholderText="Find a keyword")
        self.finder.setAccessibleName("Find a keyword")
        self.finder.textChanged.connect(self._refresh)
        self.setLayout(column(row(self.finder, margins=(10, 2, 10, 0)), self.tree, gap=4))
        session.vocabulary.changed.connect(self._refresh)

    def _refresh(self) -> None:
        text, vocabulary = self.finder.text().strip(), self._vocabulary.value
        self.tree.placeholder = (
            "No keyword has these letters." if text else "None yet. Select photos and press T."
        )
        self.tree.show_rows(_rows(vocabulary, text), unfold=bool(text))


def _rows(vocabulary: Vocabulary, text: str) -> Iterator[Row]:
    listed: set[str] = set()
    for found in vocabulary.matching(text) if text else vocabulary.by_path:
        for path in names.lineage(found) if text else [found]:
            if path not in listed and (keyword := vocabulary.by_path.get(path)):
                listed.add(path)
                parent, tip = names.parent(path), "\n".join([words.keyword(path), *keyword.synonyms])
                colour = theme.TEXT if keyword.photos else theme.DIM
                yield Row(
                    path,
                    names.leaf(path),
                    f"{keyword.photos:,}",
                    parent * (parent in listed),
                    tip=tip,
                    colour=colour,
                )
