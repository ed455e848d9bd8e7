"""Review by keyword: a page of likely photos at a time, re-ranked by each page's answers."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from phototagger import Changes, Library, Photo, Suggestion, names, quote
from phototagger.gui import words
from phototagger.gui.pages.deciding import DecidingPage
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.view_state import NO_PHOTOS, Page, ViewState
from phototagger.gui.session.workers import Lane
from phototagger.gui.tiles.board import MOST, Board, Mark
from phototagger.gui.tiles.strip import Strip
from phototagger.gui.widgets.basics import (
    STRETCH,
    Act,
    ElidedLabel,
    column,
    frame,
    grow,
    label,
    row,
    slider,
    switch,
    tool,
)

HINT = "Click or Space: tick, knock out  ·  Shift+click: a run  ·  E: look closer  ·  W: why"
EXAMPLES = 6


class ReviewPage(DecidingPage):
    def __init__(self, session: Session, state: ViewState, choose_keyword: Act) -> None:
        self._finished: set[str] = set()
        super().__init__(session, state, Board(session, "Candidates"), HINT)
        self._choose_keyword = choose_keyword
        self.title, self._progress = ElidedLabel("title"), ElidedLabel("small")
        self._strip, self._threshold = Strip(session, "Photos that have this keyword", 42), label("", "dim")
        self._threshold.setMinimumWidth(92)
        self._examples = session.query(self, self._strip.show_photos)
        self.slider = slider("Tick candidates from this confidence", state.tick_from, range(0, 101, 5), 120)
        change = tool("Review another keyword (Shift+R)", choose_keyword, "down")
        heading = column(row(self.title, change, STRETCH, gap=2), self._progress, gap=0)
        fold = switch("Fold bursts", state.fold_bursts)
        header = row(
            heading, 8, grow(self._strip), 8, self._threshold, self.slider, 8, fold, margins=(14, 6, 12, 6)
        )
        self._header = frame(header, "bar")
        self._arrange(self._header)

        state.review_asked.connect(self._review)
        state.tick_from.watch(self._show_threshold)
        state.fold_bursts.changed.connect(self.outdate)
        state.queue.changed.connect(self._queue_changed)
        state.reviewed.watch(self._show_heading)
        session.vocabulary.changed.connect(self._show_heading)
        self.board.marked.connect(self._show_heading)
        session.changed.connect(self._library_changed)

    def reload(self) -> None:
        tag = self._state.reviewed.value or self._next_keyword()
        self._state.reviewed.set(tag)
        if not tag:
            self._show_page([])
            return
        query, fold, passed = (
            self._state.filter.value.query,
            self._state.fold_bursts.value,
            _photos(self.passed),
        )
        self._ask(
            lambda library: library.candidates(tag, MOST, 0, query=query, exclude=passed, fold_bursts=fold)
        )
        self._show_examples(tag)

    def move_on(self) -> None:
        if following := self._next_keyword():
            self._finished.add(self._state.reviewed.value)
            self._state.review(following)
        else:
            self.skip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        nudges = {Qt.Key.Key_BracketLeft: -1, Qt.Key.Key_BracketRight: 1}
        if nudge := nudges.get(Qt.Key(event.key())):
            self.slider.setValue(self.slider.value() + nudge * self.slider.singleStep())
        else:
            super().keyPressEvent(event)

    def _review(self, tag: str) -> None:
        self._state.reviewed.set(tag)
        self._paging.drop()
        self.board.show_page([])  # the last keyword's photos must never stand under this one's name
        self.start_over()

    def _return_to(self, page: Sequence[Suggestion], by_hand: dict[int, Mark]) -> None:
        self._state.reviewed.set(page[0].tag)
        self._show_examples(page[0].tag)
        super()._return_to(page, by_hand)

    def _library_changed(self, changes: Changes) -> None:
        """The keyword was renamed, or some of this page was decided, in another part of the window."""
        if changes.label and self._state.reviewed.value in changes.tags and not self.waiting:
            self.outdate()

    def _queue_changed(self) -> None:
        self._show_heading()
        self._show_buttons()
        if not len(self.board.tiles) and not self.waiting:
            self.outdate()

    def _next_keyword(self) -> str:
        done = {*self._finished, self._state.reviewed.value}
        return next((tag for tag, _ in self._state.queue.value or () if tag not in done), "")

    def _show_examples(self, tag: str) -> None:
        self._strip.show_photos(NO_PHOTOS)
        self._examples.ask(lambda library: library.photos(f"tag:{quote(tag)}")[:EXAMPLES].ids)

    def _show_threshold(self) -> None:
        self._threshold.setText(f"Tick from {self._state.tick_from.value}%")
        self.board.tick_from(self._state.tick_from.value / 100)

    def _show_heading(self) -> None:
        tag = self._state.reviewed.value
        known = self._session.vocabulary.value.by_path.get(tag)
        likely = self.board.count_confident()
        if likely == MOST:  # the queue's count is less fresh, but has no limit
            likely = max(likely, dict(self._state.queue.value or ()).get(tag, 0))
        self._header.setVisible(bool(tag))
        self.title.setText(words.keyword(tag))
        having = f"On {words.counted(known.photos if known else 0, 'photo')}"
        self._progress.setText(f"{having}  ·  {likely:,} more likely" if likely else having)

    def _decision(self, yes: list[Suggestion], no: list[Suggestion]) -> Callable[[Library], Changes]:
        tag, accepted, rejected = (yes or no)[0].tag, _photos(yes), _photos(no)

        def decide(library: Library) -> Changes:
            with library.edit(
                f"Review “{tag}”: {len(accepted):,} accepted, {len(rejected):,} rejected"
            ) as changes:
                library.accept(tag, accepted)
                library.reject(tag, rejected)
            return changes

        return decide

    def _commit_text(self, yes: int, no: int) -> str:
        if yes or no:
            return ", ".join(
                f"{verb} {count:,}" for verb, count in (("accept", yes), ("reject", no)) if count
            ).capitalize()
        following = self._next_keyword()
        return words.literal(f"Next keyword: {names.leaf(following)[:30]}") if following else "Next page"

    def _explain_nothing(self) -> None:
        state, tag = self._state, self._state.reviewed.value
        if tag and (following := self._next_keyword()):
            offer = Offer(f"Next keyword: {names.leaf(following)[:30]}", self.move_on)
        elif self.passed:
            offer = Offer("Show the skipped photos again", self.start_over)
        elif (status := self._session.status.value) and status.tagged:
            offer = Offer("Review a keyword by name…", self._choose_keyword)
        else:
            offer = Offer("Go to the photos", lambda: state.turn_to(Page.PHOTOS))
        if state.queue.value is None or self._session.jobs.on(Lane.SCAN):
            self.empty.tell(
                "review", "Looking for suggestions…", "They appear here when your keywords have been learnt."
            )
        elif tag:
            advice = "A new keyword needs about five photos to learn from: select them and press T."
            self.empty.tell("review", f"No more candidates for “{words.keyword(tag)}”", advice, offer)
        else:
            advice = (
                "Give a keyword to about five photos: select them and press T. Likely photos then wait here."
            )
            self.empty.tell("review", "Nothing to review yet", advice, offer)


def _photos(suggestions: Sequence[Suggestion]) -> list[Photo]:
    return [photo for each in suggestions for photo in (each.photo, *each.burst)]
