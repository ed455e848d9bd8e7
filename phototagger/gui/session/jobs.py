"""Long work that the user can see, pause and cancel."""

import time
from collections.abc import Callable
from threading import Event
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from phototagger import Cancelled, Library, Progress
from phototagger.gui.session.workers import Lane, OnFailure, Workers

T = TypeVar("T")

PAUSABLE = (Lane.SCAN, Lane.ANALYSIS)
STEADY_AFTER = 2.0  # seconds of a stage, before which its rate means little


class Job:
    """The worker leaves its progress here and the window looks now and then, so it is never flooded."""

    def __init__(self, lane: Lane, unpaused: Event) -> None:
        self.lane, self.cancel = lane, Event()
        self.progress: Progress | None = None
        self._unpaused = unpaused
        self._origin = 0.0, 0

    def report(self, progress: Progress) -> None:
        if self.progress is None or progress.stage != self.progress.stage:
            self._origin = time.monotonic(), progress.done
        self.progress = progress
        while self.lane in PAUSABLE and not self._unpaused.is_set() and not self.cancel.is_set():
            self._unpaused.wait(0.05)
            self._origin = time.monotonic(), progress.done

    @property
    def seconds_left(self) -> float | None:
        (since, first), now = self._origin, self.progress
        elapsed = time.monotonic() - since
        if now is None or not first < now.done < now.total or elapsed < STEADY_AFTER:
            return None
        return elapsed * (now.total - now.done) / (now.done - first)


class Jobs(QObject):
    changed = Signal()

    def __init__(self, workers: Workers) -> None:
        super().__init__(workers)
        self._workers = workers
        self.active: list[Job] = []
        self._unpaused = Event()
        self._unpaused.set()

    def start(
        self,
        lane: Lane,
        work: Callable[[Library, Job], T],
        then: Callable[[T], object] | None = None,
        failed: OnFailure | None = None,
    ) -> Job:
        """`failed` also hears of cancelling."""
        job = Job(lane, self._unpaused)

        def run(library: Library) -> T:
            if job.cancel.is_set():
                raise Cancelled
            return work(library, job)

        def finish(outcome: T) -> None:
            self._remove(job)
            if then:
                then(outcome)

        def fail(error: BaseException) -> None:
            self._remove(job)
            (failed or self._workers.report)(error)

        self.active.append(job)
        self._workers.submit(lane, run, finish, fail, cancel=job.cancel)
        self.changed.emit()
        return job

    def on(self, *lanes: Lane) -> list[Job]:
        return [job for job in self.active if job.lane in lanes]

    @property
    def paused(self) -> bool:
        return not self._unpaused.is_set()

    def pause(self, paused: bool) -> None:
        (self._unpaused.clear if paused else self._unpaused.set)()
        self.changed.emit()

    def cancel(self, job: Job | None) -> None:
        """Stopping a scan also stops those behind it, which would only carry on with it."""
        for each in self.on(*PAUSABLE) if job and job.lane in PAUSABLE else filter(None, [job]):
            each.cancel.set()

    def _remove(self, job: Job) -> None:
        self.active.remove(job)
        if not self.on(*PAUSABLE):
            self._unpaused.set()
        self.changed.emit()
