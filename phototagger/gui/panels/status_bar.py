"""The foot of the window: what just happened, what is under way, and what needs attention."""

from datetime import datetime

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from phototagger.gui import theme, words
from phototagger.gui.session.jobs import PAUSABLE, Job
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.workers import Lane
from phototagger.gui.widgets.basics import STRETCH, Act, ElidedLabel, describe, frame, label, row, tool

MESSAGE_MS = 12_000
FIRST_SHOWN = (Lane.CHORE, Lane.SCAN, Lane.ANALYSIS)


class StatusBar(QFrame):
    def __init__(self, session: Session, write: Act, show_problems: Act) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self.setFixedHeight(30)
        self._session, self._jobs = session, session.jobs
        self._offer: Offer | None = None
        self.total, self.message, self.learnt = label("", "small"), ElidedLabel(), label("", "small")
        self.offer = tool("", lambda: self._offer and self._offer.act(), role="link")
        self.stage, self._bar = label("", "small"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(90)
        self._bar.setAccessibleName("Progress")
        self.pause = tool("Pause", lambda: self._jobs.pause(not self._jobs.paused), "pause", role="compact")
        self.cancel = tool("Cancel", lambda: self._jobs.cancel(self._job()), "cross", role="compact")
        self._progress = frame(row(self.stage, 4, self._bar, 2, self.pause, self.cancel, gap=2))
        self.unwritten = tool("Write keywords to files (Ctrl+S)", write, "write", " ", "compact")
        self.problems = tool("Show the problems", show_problems, "warning", " ", "compact")
        self.problems.setIcon(theme.icon("warning", theme.SUGGESTED))
        right = self._progress, self.learnt, self.unwritten, self.problems
        self.setLayout(
            row(self.total, self.message, self.offer, STRETCH, *right, margins=(14, 1, 10, 0), gap=14)
        )

        self._fading = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._fading.timeout.connect(lambda: self._say("", None))
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._show_work)
        self._ticker.start()
        session.said.connect(self._say)
        session.status.watch(self._show_counts)
        session.learning.changed.connect(self._show_counts)
        session.jobs.changed.connect(self._show_work)
        self._say("", None)
        self._show_work()

    def _say(self, text: str, offer: Offer | None) -> None:
        self._offer = offer
        self.message.setText(text)
        self.offer.setVisible(bool(offer))
        if offer:
            self.offer.setText(words.literal(offer.text))
            describe(self.offer, offer.text)
        if text:
            self._fading.start()

    def _job(self) -> Job | None:
        return next((job for lane in FIRST_SHOWN for job in self._jobs.on(lane) if job.progress), None)

    def _show_work(self) -> None:
        job = self._job()
        self._progress.setVisible(bool(job))
        if job and (now := job.progress):
            paused, left = self._jobs.paused and job.lane in PAUSABLE, job.seconds_left
            figures = f" {now.done:,} of {now.total:,}" if job.lane in PAUSABLE and now.total else ""
            ending = "paused" if paused else words.time_left(left) if left else ""
            self.stage.setText("  ·  ".join(filter(None, [now.stage + figures, ending])))
            self._bar.setRange(0, now.total)
            self._bar.setValue(now.done)
            self.pause.setVisible(job.lane in PAUSABLE)
            self.pause.setIcon(theme.icon("play" if paused else "pause"))
            describe(self.pause, "Resume" if paused else "Pause")
        if training := next((job.progress for job in self._jobs.on(Lane.TRAINING)), None):
            self.learnt.setText(f"Learning {training.done / max(1, training.total):.0%}")
        else:
            self.learnt.setText(
                _learnt(learning.learnt_at) if (learning := self._session.learning.value) else ""
            )

    def _show_counts(self) -> None:
        status, learning = self._session.status.value, self._session.learning.value
        problems = (status.problems + status.removals if status else 0) + (
            learning.plugin_failures if learning else 0
        )
        self.problems.setVisible(bool(problems))
        self.problems.setText(words.counted(problems, "problem"))
        self.unwritten.setVisible(bool(status and status.unwritten))
        if status:
            self.total.setText(
                words.counted(status.photos, "photo") + f", {status.offline:,} offline" * bool(status.offline)
            )
            self.unwritten.setText(f"{status.unwritten:,} unwritten")


def _learnt(moment: datetime | None) -> str:
    if moment is None:
        return "Nothing learnt yet"
    minutes = int((datetime.now() - moment).total_seconds() // 60)
    if minutes < 60:
        return f"Learnt {minutes} min ago" if minutes > 0 else "Learnt just now"
    return (
        f"Learnt at {moment:%H:%M}"
        if moment.date() == datetime.now().date()
        else f"Learnt on {words.day(moment)}"
    )
