"""Keywords by how many likely photos wait for them."""

from phototagger import BadInput, Changes, Unavailable
from phototagger.gui import theme, words
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import Page, ViewState
from phototagger.gui.widgets.outline import Outline, Row

LISTED = 500


class Queue(Outline):
    def __init__(self, session: Session, state: ViewState) -> None:
        super().__init__("Keywords to review", flat=True)
        self._session, self._state = session, state
        self._started = False
        self._counting = session.query(self, state.queue.set, self._failed)
        self.picked.connect(state.review)
        state.queue.watch(self._show)
        state.page.changed.connect(self._mark_reviewed)
        state.reviewed.changed.connect(self._mark_reviewed)
        session.learning.changed.connect(self._start_if_learnt)
        session.trained.connect(self._start)
        session.learnt.connect(self._counting.again)
        session.changed.connect(self._library_changed)

    def leaveEvent(self, event: object) -> None:
        self._show()

    def _start_if_learnt(self) -> None:
        if (learning := self._session.learning.value) and learning.learnt_at:
            self._start()

    def _start(self) -> None:
        """Not sooner: with no model, counting would do the first training's work a second time."""
        if not self._started:
            self._started = True
            self._state.filter.watch(self._count)
            self._state.tick_from.changed.connect(self._count)

    def _count(self) -> None:
        query, least = self._state.filter.value.query, self._state.tick_from.value / 100
        self._counting.ask_long(lambda library, cancel: library.review_queue(query, least, cancel))

    def _library_changed(self, changes: Changes) -> None:
        if changes.tags:
            self._counting.again()

    def _failed(self, error: BaseException) -> None:
        self._state.queue.set([])
        if not isinstance(error, BadInput | Unavailable):  # the page, or training, says so
            self._session.workers.report(error)

    def _show(self) -> None:
        queue = self._state.queue.value
        self.placeholder = (
            "Looking…" if queue is None else "Nothing waits. Keywords come here once a few photos have them."
        )
        counts = dict((queue or [])[:LISTED])
        if self.underMouse():  # the rows keep their order under the pointer
            counts = dict.fromkeys(self.top_keys(), 0) | counts
        self.show_rows(
            Row(tag, words.keyword(tag), f"{count:,}", icon="untagged", colour=theme.SUGGESTED)
            for tag, count in counts.items()
        )
        self._mark_reviewed()

    def _mark_reviewed(self) -> None:
        self.mark(self._state.reviewed.value if self._state.page.value is Page.REVIEW else "")
