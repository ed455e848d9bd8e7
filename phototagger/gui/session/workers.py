"""The only way from the window to the library: work goes to a lane, and its result comes back."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto
from threading import Event
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from phototagger import Cancelled, Library

log = logging.getLogger(__name__)

T = TypeVar("T")
OnFailure = Callable[[BaseException], object]


class Lane(Enum):
    EDIT = auto()
    QUERY = auto()
    PICTURE = auto()
    SCAN = auto()
    ANALYSIS = auto()
    TRAINING = auto()
    CHORE = auto()


# The others have one thread, and so keep their order. A query has one call under way at most, so with
# this many threads a slow one never holds up a quick one.
THREADS = {Lane.QUERY: 16, Lane.PICTURE: 2, Lane.CHORE: 4}


class _Caller(NamedTuple):
    then: Callable[[Any], object] | None
    failed: OnFailure | None
    owner: QObject | None
    cancel: Event | None


class Workers(QObject):
    failed = Signal(object)
    """An error that its caller doesn't handle."""
    _finished = Signal(object)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._pools = {
            lane: ThreadPoolExecutor(THREADS.get(lane, 1), f"phototagger-{lane.name.lower()}")
            for lane in Lane
        }
        # Callbacks stay on this side, so that no worker ever holds the last reference to a widget.
        self._callers: dict[Future[Any], _Caller] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        lane: Lane,
        work: Callable[[Library], T],
        then: Callable[[T], object] | None = None,
        failed: OnFailure | None = None,
        *,
        owner: QObject | None = None,
        cancel: Event | None = None,
    ) -> None:
        """`then` or `failed` runs on the GUI thread, unless `owner` is gone. Closing sets `cancel`."""
        if not self._closed:
            future = self._pools[lane].submit(work, self._library)
            self._callers[future] = _Caller(then, failed, owner, cancel)
            future.add_done_callback(self._finished.emit)

    def report(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled):
            self.failed.emit(error)

    def close(self) -> None:
        """Edits that wait are still made. All else is dropped or cancelled."""
        self._closed = True
        callers, self._callers = self._callers, {}
        for caller in callers.values():
            if caller.cancel:
                caller.cancel.set()
        for lane, pool in self._pools.items():
            pool.shutdown(wait=False, cancel_futures=lane is not Lane.EDIT)
        for pool in self._pools.values():
            pool.shutdown()
        for future in callers:
            if not future.cancelled() and (error := future.exception()) and not isinstance(error, Cancelled):
                log.warning("Work failed while the window closed", exc_info=error)

    def _deliver(self, future: Future[Any]) -> None:
        caller = self._callers.pop(future, None)
        if caller is None or (caller.owner is not None and not isValid(caller.owner)):
            return
        if error := future.exception():
            (caller.failed or self.report)(error)
        elif caller.then:
            caller.then(future.result())
