"""What review and audit share: a board, a commit that is one undo step, and the way back to a page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from phototagger import Changes, Library, Suggestion
from phototagger.gui.pages.page import Deck, PageWidget
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.tiles.board import Board, Mark
from phototagger.gui.widgets.basics import ElidedLabel, button, column, frame, grow, row
from phototagger.gui.widgets.empty_state import EmptyState

REMEMBERED = 20  # pages that undo can bring back as they were marked


class Committed(NamedTuple):
    label: str
    page: Sequence[Suggestion]
    by_hand: dict[int, Mark]


class DecidingPage(PageWidget):
    def __init__(self, session: Session, state: ViewState, board: Board, hint: str) -> None:
        super().__init__()
        self._session, self._state = session, state
        self.view = self.board = board
        self.empty = EmptyState()
        self.passed: list[Suggestion] = []
        """What the user skipped or left undecided on purpose, and is not shown again in this round."""
        self.waiting = False
        self._history: list[Committed] = []
        self._paging = session.query(self, self._show_page, self._failed)
        self._deck = Deck(board, self.empty)
        self._hint = ElidedLabel("small")
        self._hint.setText(hint)
        self.skip_button = button("Skip page", self.skip, tip="Decide nothing, and go on (S)")
        self.commit_button = button("Next page", self.commit, "primary", "Enter")
        self.commit_button.setMinimumWidth(190)  # so that its neighbours stay put
        self._tick_all = button("Tick all", board.select_all, tip="Tick all that are undecided (Ctrl+A)")
        footer = row(
            grow(self._hint), self._tick_all, self.skip_button, self.commit_button, margins=(14, 8, 12, 8)
        )
        self._footer = frame(footer, "footer")
        self.setFocusProxy(self._deck)

        board.marked.connect(self._show_buttons)
        state.tile_size.watch(lambda: board.set_tile_size(state.tile_size.value))
        state.filter.changed.connect(self.start_over)
        session.undone.connect(self._undone)
        session.redone.connect(self.outdate)
        session.learnt.connect(self._retry)

    def start_over(self) -> None:
        self.passed = []
        self.outdate()

    def commit(self) -> None:
        """Nothing happens until the page can be seen, so a second Enter can't decide the next one blind."""
        board = self.board
        if self.waiting or not board.is_filled():
            return
        yes, no = ([board.suggestions[at] for at in board.with_mark(mark)] for mark in (Mark.YES, Mark.NO))
        if not yes and not no:
            self.move_on()
            return
        self.passed += [board.suggestions[at] for at in board.with_mark(Mark.OPEN) if at in board.by_hand]
        page, by_hand = board.suggestions, dict(board.by_hand)

        def done(changes: Changes) -> None:
            self._history = [*self._history[-REMEMBERED:], Committed(changes.label, page, by_hand)]
            self.outdate()

        self._wait()
        self._session.edit(self._decision(yes, no), done, self._failed)

    def skip(self) -> None:
        if not self.waiting and self.board.places.count:
            self.passed += self.board.suggestions[: self.board.places.count]
            self.reload()

    def move_on(self) -> None:
        """Enter, on a page with nothing marked."""
        self.skip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not event.isAutoRepeat():
                (self.commit if len(self.board.tiles) else self.empty.button.click)()
        elif event.key() == Qt.Key.Key_S and not event.modifiers():
            self.skip()
        else:
            event.ignore()

    def _arrange(self, *above: QWidget) -> None:
        self.setLayout(column(*above, grow(self._deck), self._footer, gap=0))

    def _ask(self, find: Callable[[Library], list[Suggestion]]) -> None:
        self._wait()
        self._paging.ask(find)

    def _wait(self) -> None:
        self.waiting = True
        self._show_buttons()

    def _show_page(self, page: Sequence[Suggestion], by_hand: dict[int, Mark] | None = None) -> None:
        self.waiting = False
        self._deck.turn_to(self.board if page else self.empty)
        self._footer.setVisible(bool(page))
        self.board.show_page(page, by_hand)
        if not page:
            self._explain_nothing()

    def _failed(self, error: BaseException) -> None:
        self.waiting = False
        self._show_buttons()
        self._session.workers.report(error)

    def _retry(self) -> None:
        """New models never reshuffle a page, but may fill an empty one."""
        if not len(self.board.tiles):
            self.outdate()

    def _undone(self, changes: Changes) -> None:
        if self._history and self._history[-1].label == changes.label:
            _, page, by_hand = self._history.pop()
            if self.isVisible():
                self._return_to(page, by_hand)
                return
        self.outdate()

    def _return_to(self, page: Sequence[Suggestion], by_hand: dict[int, Mark]) -> None:
        self._paging.drop()
        self._show_page(page, by_hand)

    def _show_buttons(self) -> None:
        yes, no = (
            len(self.board.tiles.covered_by(self.board.with_mark(mark))) for mark in (Mark.YES, Mark.NO)
        )
        self._tick_all.setEnabled(bool(self.board.with_mark(Mark.OPEN)))
        self.commit_button.setText(f"{self._commit_text(yes, no)}  ↵")
        self.commit_button.setEnabled(not self.waiting and self.board.is_filled())

    def _decision(self, yes: list[Suggestion], no: list[Suggestion]) -> Callable[[Library], Changes]:
        raise NotImplementedError

    def _commit_text(self, yes: int, no: int) -> str:
        raise NotImplementedError

    def _explain_nothing(self) -> None:
        raise NotImplementedError
