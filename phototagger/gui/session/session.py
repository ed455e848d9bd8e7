"""An open library as the window sees it: what is known of it, how to edit it, and news of changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from phototagger import Changes, Folder, Library, SavedSearch, Settings, Status, Unavailable
from phototagger.gui.session.jobs import Jobs
from phototagger.gui.session.query import Query
from phototagger.gui.session.value import Value
from phototagger.gui.session.vocabulary import Vocabulary
from phototagger.gui.session.workers import Lane, OnFailure, Workers

T = TypeVar("T")

POLL_MS = 400


class Offer(NamedTuple):
    """A button beside a message."""

    text: str
    act: Callable[[], object]


@dataclass(frozen=True)
class Learning:
    learnt_at: datetime | None
    can_search: bool
    model_to_get: int
    """The size of the image model's download in bytes; 0 if it is here, or can't be had."""
    plugin_failures: int


class Session(QObject):
    started = Signal()
    changed = Signal(object)
    """`Changes`, whoever made them."""
    undone = Signal(object)
    redone = Signal(object)
    configured = Signal()
    trained = Signal()
    """A round of training has ended, whether or not there was anything to learn."""
    learnt = Signal()
    """The models or the features are new."""
    said = Signal(str, object)
    """A passing message, and an `Offer` or None."""

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.workers = Workers(library, self)
        self.jobs = Jobs(self.workers)
        self.status: Value[Status | None] = Value(self, None)
        self.folders: Value[list[Folder] | None] = Value(self, None)
        self.searches: Value[list[SavedSearch]] = Value(self, [])
        self.settings = Value(self, Settings())
        self.vocabulary = Value(self, Vocabulary())
        self.learning: Value[Learning | None] = Value(self, None)

        self._revision = library.revision
        self._basics: list[Query[Any]] = [
            self._follow(self.status, Library.status),
            self._follow(self.folders, lambda library: list(library.folders)),
            self._follow(self.searches, lambda library: list(library.searches)),
            self._follow(self.settings, lambda library: library.settings),
        ]
        self._keywords = self.query(self, self.vocabulary.replace)
        self._learning = self.query(self, self.learning.set)
        self.learnt.connect(self._learning.again)
        self._news = self.query(self, self._take_news)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._look_for_news)

    def start(self) -> None:
        """The reading that can wait until the first photos are on screen."""
        self._keywords.ask(lambda library: Vocabulary(library.keywords))
        self._learning.ask(_learning)
        self._poll.start()
        self.started.emit()

    def close(self) -> None:
        self._poll.stop()
        self.workers.close()

    def query(self, owner: QObject, then: Callable[[T], object], failed: OnFailure | None = None) -> Query[T]:
        return Query(self.workers, owner, then, failed)

    def edit(
        self,
        work: Callable[[Library], Changes],
        then: Callable[[Changes], object] | None = None,
        failed: OnFailure | None = None,
        offer: Offer | None = None,
    ) -> None:
        """Edits are made in the order in which they are asked for."""

        def done(changes: Changes) -> None:
            self._announce(changes)
            self.say(changes.label if changes else "Nothing had to change.", offer)
            if then:
                then(changes)

        self.workers.submit(Lane.EDIT, work, done, failed)

    def configure(
        self,
        values: dict[str, object],
        then: Callable[[], object] | None = None,
        failed: OnFailure | None = None,
    ) -> None:
        def done(settings: Settings) -> None:
            self.settings.set(settings)
            self.configured.emit()
            if then:
                then()

        self.workers.submit(Lane.EDIT, lambda library: library.configure(**values), done, failed)

    def undo(self) -> None:
        self.workers.submit(Lane.EDIT, Library.undo, lambda changes: self._travelled(changes, back=True))

    def redo(self) -> None:
        self.workers.submit(Lane.EDIT, Library.redo, lambda changes: self._travelled(changes, back=False))

    def say(self, text: str, offer: Offer | None = None) -> None:
        self.said.emit(text, offer)

    def _travelled(self, changes: Changes, back: bool) -> None:
        if not changes:
            self.say(f"There is nothing to {'undo' if back else 'redo'}.")
            return
        self._announce(changes)
        self.say(f"{'Undone' if back else 'Redone'}: {changes.label}")
        (self.undone if back else self.redone).emit(changes)

    def _follow(self, value: Value[T], read: Callable[[Library], T]) -> Query[T]:
        query = self.query(self, value.set)
        query.ask(read)
        return query

    def _look_for_news(self) -> None:
        if not self._news.busy:
            revision = self._revision
            self._news.ask(lambda library: library.changes_since(revision))

    def _take_news(self, changes: Changes) -> None:
        if changes.revision > self._revision:
            self._revision = changes.revision
            self._announce(changes)

    def _announce(self, changes: Changes) -> None:
        if not changes:
            return
        if changes.revision == self._revision + 1:  # else the poll has more to tell
            self._revision += 1
        for query in self._basics:
            query.again()
        if changes.tags or changes.listing:
            self._keywords.again()
        self.changed.emit(changes)


def _learning(library: Library) -> Learning:
    learnt_at, to_get = None, 0
    with suppress(Unavailable):  # it is listed among the problems
        learnt_at = library.learnt_at
    with suppress(Unavailable):
        model = library.plugins.model()
        to_get = 0 if model.ready else model.download_bytes
    return Learning(learnt_at, library.can_search, to_get, len(library.plugins.failures()))
