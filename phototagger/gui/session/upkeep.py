"""What the window does by itself: watching folders, indexing, analysing and retraining."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from phototagger import Cancelled, Changes, IndexReport, Library, Problem, Unavailable, make_sample
from phototagger.gui.session.jobs import Job
from phototagger.gui.session.session import Session
from phototagger.gui.session.value import Value
from phototagger.gui.session.workers import Lane
from phototagger.gui.words import counted

if TYPE_CHECKING:
    from phototagger.indexing.watch import Watcher

TRAIN_AFTER = 1.5  # seconds
SCANNING_REST = 4  # while photos pour in, rest this many times as long as the last training took


class Upkeep(QObject):
    folder_added = Signal()
    _noticed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._jobs = session, session.jobs
        self.download: Value[Job | None] = Value(self, None)
        self._watchers: list[Watcher] = []
        self._unscanned: set[Path] = set()
        self._analysis_wanted = self._training_wanted = False
        self._training_took, self._training_failure = 0.0, ""
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._train)
        self._noticed.connect(self._rescan)
        session.started.connect(self._start)
        session.changed.connect(self._library_changed)
        session.configured.connect(self._catch_up)

    def stop(self) -> None:
        """After the workers have ended."""
        self._soon.stop()
        while self._watchers:
            self._watchers.pop().stop()

    def add_folder(self, folder: Path) -> None:
        self._add(lambda _: folder)

    def add_sample(self) -> None:
        self._add(lambda job: make_sample(None, job.report, job.cancel))

    def rescan_all(self) -> None:
        self._jobs.start(
            Lane.SCAN,
            lambda library, job: library.index(None, job.report, job.cancel, wait_for_model=False),
            lambda report: self._scanned(report, asked=True),
        )

    def get_model(self, source: Path | None = None) -> None:
        def done(_: None) -> None:
            self.download.set(None)
            self._session.say("The image model is ready. Your photos are analysed in the background.")
            self._session.learnt.emit()
            self._catch_up()

        def failed(error: BaseException) -> None:
            self.download.set(None)
            self._session.workers.report(error)

        def fetch(library: Library, job: Job) -> None:
            library.plugins.download_model(source=source, progress=job.report, cancel=job.cancel)

        if not self.download.value:
            self.download.set(self._jobs.start(Lane.CHORE, fetch, done, failed))

    def _start(self) -> None:
        """The watcher begins by naming every folder, which makes the scan at launch."""
        watchers, notice = self._watchers, self._noticed.emit
        self._session.workers.submit(Lane.SCAN, lambda library: watchers.append(library.watch(notice)))
        self._train_soon()

    def _add(self, find: Callable[[Job], Path]) -> None:
        def done(report: IndexReport) -> None:
            self._scanned(report, asked=True)
            self.folder_added.emit()

        self._jobs.start(
            Lane.SCAN,
            lambda library, job: library.index(find(job), job.report, job.cancel, wait_for_model=False),
            done,
            self._scan_failed,
        )

    def _rescan(self, folders: list[Path]) -> None:
        self._unscanned.update(folders)
        if self._unscanned and not self._jobs.on(Lane.SCAN):
            due, self._unscanned = self._unscanned, set()
            self._jobs.start(
                Lane.SCAN,
                lambda library, job: library.rescan(due, job.report, job.cancel),
                self._scanned,
                self._scan_failed,
            )

    def _scanned(self, report: IndexReport, asked: bool = False) -> None:
        news = {"added": report.added, "moved": report.moved, "went offline": report.offline}
        if told := [f"{counted(count, 'photo')} {verb}" for verb, count in news.items() if count]:
            self._session.say(", ".join(told))
        elif asked:
            self._session.say("No new photos were found.")
        self._catch_up()
        self._rescan([])

    def _scan_failed(self, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            self._unscanned.clear()
        self._session.workers.report(error)
        self._rescan([])

    def _catch_up(self) -> None:
        self._train_soon()
        self._analysis_wanted = bool(self._jobs.on(Lane.ANALYSIS))
        if not self._analysis_wanted:
            self._jobs.start(
                Lane.ANALYSIS, lambda library, job: library.analyse(job.report, job.cancel), self._analysed
            )

    def _analysed(self, _: list[Problem]) -> None:
        self._session.learnt.emit()  # its failures are among the plugins' own
        (self._catch_up if self._analysis_wanted else self._train_soon)()

    def _library_changed(self, changes: Changes) -> None:
        if changes.photos or changes.tags:
            self._train_soon()

    def _train_soon(self) -> None:
        self._training_wanted = True
        if not (self._soon.isActive() or self._jobs.on(Lane.TRAINING)):
            rest = SCANNING_REST * self._training_took if self._jobs.on(Lane.SCAN) else 0
            self._soon.start(round(1000 * max(TRAIN_AFTER, rest)))

    def _train(self) -> None:
        self._training_wanted = False
        self._jobs.start(Lane.TRAINING, _train_if_needed, self._trained, self._training_failed)

    def _trained(self, seconds: float | None) -> None:
        if seconds is not None:
            self._training_took, self._training_failure = seconds, ""
            self._session.learnt.emit()
        self._session.trained.emit()
        if self._training_wanted:
            self._train_soon()

    def _training_failed(self, error: BaseException) -> None:
        """A broken plugin fails after every decision: once is enough to say so."""
        if not isinstance(error, Unavailable) or str(error) != self._training_failure:
            self._session.workers.report(error)
        self._training_failure = str(error)
        self._session.trained.emit()
        self._session.learnt.emit()


def _train_if_needed(library: Library, job: Job) -> float | None:
    """How many seconds it took."""
    if not library.needs_training:
        return None
    started = time.monotonic()
    library.train(progress=job.report, cancel=job.cancel)
    return time.monotonic() - started
