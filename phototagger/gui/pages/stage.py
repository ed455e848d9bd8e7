"""The middle of the window: it shows one page, and makes that page's selection the window's."""

from PySide6.QtCore import QPoint, QTimer, Signal

from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.dialogs.why import WhyDialog
from phototagger.gui.pages.audit import AuditPage
from phototagger.gui.pages.loupe import Loupe
from phototagger.gui.pages.page import Deck, PageWidget
from phototagger.gui.pages.photos import PhotosPage
from phototagger.gui.pages.report import ReportPage
from phototagger.gui.pages.review import ReviewPage
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.view_state import NO_PHOTOS, Page, ViewState
from phototagger.gui.session.workers import Lane
from phototagger.gui.tiles.board import Board
from phototagger.gui.tiles.view import TileView

FOCUS_MS = 500


class Stage(Deck):
    menu_asked = Signal(QPoint)

    def __init__(self, session: Session, state: ViewState, upkeep: Upkeep, keywords: KeywordCommands) -> None:
        photos, review = PhotosPage(session, state, upkeep), ReviewPage(session, state, keywords.review)
        audit, report = AuditPage(session, state, keywords.show_look_alikes), ReportPage(session, state)
        loupe = Loupe(session, state)
        super().__init__(photos, review, audit, report, loupe)
        self._session, self._state = session, state
        self.photos, self.review, self.audit, self.report, self.loupe = photos, review, audit, report, loupe
        self._pages: dict[Page, PageWidget] = {
            Page.PHOTOS: photos,
            Page.REVIEW: review,
            Page.AUDIT: audit,
            Page.REPORT: report,
        }
        for view in (photos.grid, review.board, audit.board):
            view.chosen_changed.connect(self._follow_view)
            view.opened.connect(self.look_closer)
            view.menu_asked.connect(self.menu_asked)
        self._settled = QTimer(self, singleShot=True, interval=FOCUS_MS)
        self._settled.timeout.connect(self._analyse_screen_first)
        photos.grid.cards.arrived.connect(lambda _: self._settled.start())
        state.page.watch(self._turn)
        state.in_loupe.changed.connect(self._turn)

    @property
    def view(self) -> TileView | None:
        return self._pages[self._state.page.value].view

    def look_closer(self) -> None:
        if (view := self.view) and view.places.count:
            if not len(view.chosen()):
                view.move_to(view.current if view.current in view.on_screen() else view.on_screen().start)
            self._state.in_loupe.set(not self._state.in_loupe.value)

    def zoom(self) -> None:
        if not self._state.in_loupe.value:
            self.look_closer()
        if self._state.in_loupe.value:
            self.loupe.toggle_zoom()

    def go_back(self) -> None:
        if self._state.in_loupe.value:
            self._state.in_loupe.set(False)
        elif self._state.page.value is not Page.PHOTOS:
            self._state.turn_to(Page.PHOTOS)
        else:
            self.photos.go_back()

    def explain(self) -> None:
        if isinstance(board := self.view, Board) and board.places.count:
            suggestion = board.suggestions[board.current]
            WhyDialog(self, self._session, suggestion.tag, suggestion.photo.id).open()

    def _turn(self) -> None:
        self._follow_view()
        self.turn_to(self.loupe if self._state.in_loupe.value else self._pages[self._state.page.value])
        self.setFocus()

    def _follow_view(self) -> None:
        """In the loupe, commands apply to the photo on show alone, whatever else is selected behind it."""
        if (view := self.view) and self._state.in_loupe.value:
            self._state.select(view.tiles.ids[view.current : view.current + 1])
            self.loupe.follow(view)
        else:
            self._state.select(view.chosen() if view else NO_PHOTOS)

    def _analyse_screen_first(self) -> None:
        shown = self.photos.grid.on_screen()
        ids = self.photos.grid.tiles.ids[shown.start : shown.stop]
        self._session.workers.submit(Lane.QUERY, lambda library: library.focus(library.photos_by_id(ids)))
