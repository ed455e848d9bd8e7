"""The grid of all photos, of a search, or of Find similar."""

from dataclasses import replace

from phototagger import BadInput, Changes, Unavailable
from phototagger.gui.pages import listings
from phototagger.gui.pages.examples_bar import ExamplesBar
from phototagger.gui.pages.page import Deck, PageWidget
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.view_state import NO_PHOTOS, Examples, Filter, Page, ViewState
from phototagger.gui.session.workers import Lane
from phototagger.gui.tiles.grid import Bookmark, Grid
from phototagger.gui.tiles.tiles import Tiles
from phototagger.gui.widgets.basics import column, grow
from phototagger.gui.widgets.empty_state import EmptyState
from phototagger.gui.words import megabytes
from phototagger.plugin_api import Ints


class PhotosPage(PageWidget):
    def __init__(self, session: Session, state: ViewState, upkeep: Upkeep) -> None:
        super().__init__()
        self._session, self._state, self._upkeep = session, state, upkeep
        self.view = self.grid = Grid(session)
        self.empty = EmptyState()
        self.examples_bar = ExamplesBar(session, state, self.go_back)
        self._deck = Deck(self.grid, self.empty)
        self.setLayout(column(self.examples_bar, grow(self._deck), gap=0))
        self.setFocusProxy(self._deck)

        self._trail: list[tuple[Examples | None, Bookmark]] = []
        self._arrive_at: Bookmark | None = None
        self._behind = False
        self._listing = session.query(self, self._show, self._failed)
        for value in (state.filter, state.order, state.fold_bursts, state.examples):
            value.changed.connect(self.outdate)
        state.tile_size.watch(lambda: self.grid.set_tile_size(state.tile_size.value))
        session.changed.connect(self._library_changed)
        self.grid.chosen_changed.connect(self._catch_up)
        state.page.changed.connect(self._catch_up)
        session.learnt.connect(self._retry)
        session.jobs.changed.connect(self._retry_after_scan)

    def find_similar(self, ids: Ints) -> None:
        if len(ids):
            now = self._state.examples.value
            self._trail = [*(self._trail if now else []), (now, self.grid.bookmark())]
            self._state.examples.set(Examples(ids, NO_PHOTOS, now.by if now else "subject"))
            self._state.turn_to(Page.PHOTOS)

    def go_back(self) -> None:
        if self._state.examples.value:
            examples, self._arrive_at = self._trail.pop()
            self._state.examples.set(examples)

    def open_at(self, photo: int) -> None:
        self._arrive_at = Bookmark(current=photo, top=photo, offset=8)

    def reload(self) -> None:
        wanted, order, fold = self._state.filter.value, self._state.order.value, self._state.fold_bursts.value
        if examples := self._state.examples.value:
            self._arrive_at = Bookmark() if self._arrive_at is None else self._arrive_at
            self._listing.ask(lambda library: listings.similar(library, examples, wanted.query, fold))
        else:
            if self._arrive_at is None:
                self._arrive_at = self.grid.bookmark()._replace(top=-1)
            self._listing.ask_long(lambda library, cancel: listings.filtered(library, wanted, order, cancel))
        self._state.listed.set(None)

    def _library_changed(self, changes: Changes) -> None:
        """A ranking stays as it is under the user's hands, and so do groups that took long to find."""
        is_settled = (
            self._state.examples.value
            or self._state.filter.value.description
            or self._state.order.value.groups
        )
        if is_settled and len(self.grid.tiles):
            if changes.listing and not self._session.jobs.on(Lane.SCAN):
                self._listing.again()
        elif changes.listing:
            self._listing.again()
        elif changes.photos and self._state.filter.value.query:
            self._behind = True
            self._catch_up()

    def _catch_up(self) -> None:
        """A photo that is being keyworded mustn't drop out of the filter at its first keyword."""
        if self._behind and not (self._state.page.value is Page.PHOTOS and self.grid.selected.any()):
            self._behind = False
            self._listing.again()

    def _retry(self) -> None:
        if not len(self.grid.tiles):
            self._listing.again()

    def _retry_after_scan(self) -> None:
        if not self._session.jobs.on(Lane.SCAN):
            self._retry()

    def _show(self, tiles: Tiles) -> None:
        arrive_at, self._arrive_at = self._arrive_at, None
        self.grid.show_tiles(tiles, arrive_at)
        self._state.listed.set(len(tiles))
        self._deck.turn_to(self.grid if len(tiles) else self.empty)
        if not len(tiles):
            self._explain_nothing()

    def _failed(self, error: BaseException) -> None:
        self._show(Tiles())
        learning = self._session.learning.value
        if (
            isinstance(error, Unavailable)
            and self._state.filter.value.description
            and learning
            and learning.model_to_get
        ):
            offer = Offer(f"Download the model ({megabytes(learning.model_to_get)})", self._upkeep.get_model)
            advice = "It runs on this computer, and your photos never leave it."
            self.empty.tell("describe", "Searching by description needs the image model", advice, offer)
        elif isinstance(error, BadInput | Unavailable):
            self.empty.tell("search", "This search can’t be made", str(error))
        else:
            self._session.workers.report(error)

    def _explain_nothing(self) -> None:
        state, jobs = self._state, self._session.jobs
        wanted, order = state.filter.value, state.order.value
        if (self._state.examples.value or wanted.description) and jobs.on(Lane.SCAN, Lane.ANALYSIS):
            self.empty.tell(
                "photo", "The photos are still being analysed", "Results appear here when that is done."
            )
        elif order.groups in ("bursts", "duplicates") and not (
            self._state.examples.value or wanted.description
        ):
            offer = Offer("Stop grouping", lambda: state.order.set(replace(order, groups="")))
            self.empty.tell("burst", f"No {order.groups} among these photos", "", offer)
        elif wanted.text and not wanted.description:
            offer = Offer("Search by description", lambda: state.narrow(text="", description=wanted.text))
            advice = "No keyword or file name has these words. Press Enter to look for what they describe."
            self.empty.tell("search", "No photos match", advice, offer)
        elif wanted != Filter():
            self.empty.tell(
                "filter",
                "No photos match",
                "",
                Offer("Clear the filters", lambda: state.filter.set(Filter())),
            )
        elif self._state.examples.value:
            self.empty.tell(
                "similar", "There are no other photos to compare", "", Offer("Back", self.go_back)
            )
        elif jobs.on(Lane.SCAN):
            self.empty.tell("folder", "Looking for photos…", "They appear here as they are read.")
        else:
            self.empty.tell(
                "folder",
                "No photos were found",
                "Drop another folder here, or choose Add folder in the File menu.",
            )
