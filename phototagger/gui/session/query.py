"""A question that a widget keeps asking the library."""

import time
from collections.abc import Callable
from functools import partial
from threading import Event
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from phototagger import Library
from phototagger.gui.session.workers import Lane, OnFailure, Workers

T = TypeVar("T")

REST = 4.0  # times as long as the last answer took, so that refreshing never fills a core
LONGEST_REST = 4.0  # seconds


class Query(Generic[T]):
    """One call is under way at most, and the answer to a question that was replaced is dropped."""

    def __init__(
        self, workers: Workers, owner: QObject, then: Callable[[T], object], failed: OnFailure | None = None
    ) -> None:
        self._workers, self._owner, self._then, self._failed = workers, owner, then, failed or workers.report
        self._work: Callable[[Library, Event], T] | None = None
        self._running: Event | None = None
        self._due = False
        self._rest = QTimer(owner, singleShot=True)
        self._rest.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._running is not None or self._due

    def ask(self, work: Callable[[Library], T]) -> None:
        self.ask_long(lambda library, _: work(library))

    def ask_long(self, work: Callable[[Library, Event], T]) -> None:
        """The event is set when the answer is no longer wanted."""
        self.drop()
        self._work, self._due = work, True
        self._start()

    def again(self) -> None:
        """The library has changed. An answer that is on its way still counts."""
        self._due = self._work is not None
        if not self._rest.isActive():
            self._start()

    def drop(self) -> None:
        self._work, self._due = None, False
        self._rest.stop()
        if self._running:
            self._running.set()

    def _start(self) -> None:
        if self._running or not self._due or not (work := self._work):
            return
        self._due, self._running = False, (cancel := Event())
        finish = partial(self._finish, cancel, time.monotonic())
        self._workers.submit(
            Lane.QUERY,
            lambda library: work(library, cancel),
            lambda answer: finish(partial(self._then, answer)),
            lambda error: finish(partial(self._failed, error)),
            owner=self._owner,
            cancel=cancel,
        )

    def _finish(self, cancel: Event, started: float, deliver: Callable[[], object]) -> None:
        self._running = None
        if cancel.is_set():
            self._start()
        else:
            self._rest.start(round(1000 * min(REST * (time.monotonic() - started), LONGEST_REST)))
            deliver()
