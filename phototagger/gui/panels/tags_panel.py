"""The keywords of the selection: on all of it, on some, or on none."""

from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from phototagger import Changes
from phototagger.gui import theme, words
from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.widgets import menus
from phototagger.gui.widgets.basics import column, row
from phototagger.gui.widgets.keyword_entry import KeywordEntry
from phototagger.gui.widgets.outline import Outline, Row

LISTED = 200  # the commonest, in a very large selection


class TagsPanel(QWidget):
    def __init__(self, session: Session, state: ViewState, commands: KeywordCommands) -> None:
        super().__init__()
        self._session, self._state, self._commands = session, state, commands
        self.entry = KeywordEntry("Add keywords", session.vocabulary, several=True)
        self.entry.setToolTip(words.tooltip("Commas part keywords, and | parts levels: Birds|Tern, Iceland"))
        self.list = Outline("Keywords of the selection", flat=True)
        self.setLayout(column(row(self.entry, margins=(10, 2, 10, 0)), self.list, gap=4))
        self._counts: Counter[str] | None = None
        self._kept: list[str] = []
        self._counting = session.query(self, self._show)
        self.entry.entered.connect(self._add_typed)
        self.list.picked.connect(self._toggle)
        self.list.menu_asked.connect(self._show_menu)
        state.selection.watch(self._selection_changed)
        session.changed.connect(self._library_changed)

    def _selection_changed(self) -> None:
        ids = self._state.selection.value
        self._counts, self._kept = None, []
        self.entry.setEnabled(bool(len(ids)))
        self.entry.setPlaceholderText(
            f"Add keywords to {words.counted(len(ids), 'photo')}  (T)" if len(ids) else "Add keywords"
        )
        self.list.placeholder = (
            "No keywords yet." if len(ids) else "Select photos to see and change their keywords."
        )
        self._counting.ask(lambda library: library.tags_of(library.photos_by_id(ids)))

    def _library_changed(self, changes: Changes) -> None:
        if changes.tags:
            self._counting.again()

    def _show(self, counts: Counter[str]) -> None:
        """A keyword that was just taken off keeps its row, and recent ones follow, each a click away."""
        self._counts, total = counts, len(self._state.selection.value)
        common = {tag for tag, _ in counts.most_common(LISTED)}
        known = self._session.vocabulary.value.by_path
        held = [tag for tag in counts if tag in common]
        offered = self._commands.recent if total else []
        self._kept = [
            tag for tag in dict.fromkeys([*self._kept, *held, *offered]) if tag in counts or tag in known
        ]
        self.list.show_rows([_row(tag, counts[tag], total) for tag in self._kept])

    def _add_typed(self, text: str) -> None:
        def failed(error: BaseException) -> None:
            self.entry.setText(self.entry.text() or text)
            self._session.workers.report(error)

        self.entry.clear()
        self._commands.give(self._session.vocabulary.value.split(text), failed)

    def _toggle(self, tag: str) -> None:
        if self._counts is None:  # these rows are still the last selection's
            return
        if self._counts[tag] == len(self._state.selection.value):
            self._commands.take(tag)
        else:
            self._commands.give([tag])

    def _show_menu(self, tag: str, at: QPoint) -> None:
        if tag:
            menu = menus.passing(self)
            self._commands.fill(menu, tag)
            menu.popup(at)


def _row(tag: str, count: int, total: int) -> Row:
    state = Qt.CheckState
    check = state.Checked if count == total else state.PartiallyChecked if count else state.Unchecked
    action = (
        f"Remove from {words.counted(total, 'photo')}"
        if count == total
        else f"Add to {words.counted(total - count, 'photo')}"
    )
    figure = (
        ""
        if total == 1 or not count
        else "all"
        if count == total
        else f"{count:,}" + f" of {total}" * (total < 1000)
    )
    tip = f"{words.keyword(tag)}\nClick: {action}"
    return Row(
        tag, words.keyword(tag), figure, tip=tip, colour=theme.TEXT if count else theme.DIM, check=check
    )
