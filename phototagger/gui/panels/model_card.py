"""The offer to download the image model, and how far that has come."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from phototagger.gui.dialogs import asking
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.widgets.basics import STRETCH, button, column, grow, label, row
from phototagger.gui.words import megabytes

ABOUT = (
    "It makes suggestions much better, and lets you search by description. It is downloaded once from "
    "huggingface.co and runs on this computer. Everything else works without it."
)


class ModelCard(QFrame):
    def __init__(self, session: Session, upkeep: Upkeep) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._upkeep = session, upkeep
        self._title = label("The image model", "strong")
        self._get = button("Download", upkeep.get_model)
        self._copy = button(
            "Take it from a folder…", lambda: asking.folder(self, "The model’s folder", upkeep.get_model)
        )
        self._stop = button("Cancel", lambda: session.jobs.cancel(upkeep.download.value))
        self._bar = QProgressBar(textVisible=False, maximum=100)
        self._bar.setAccessibleName("Download of the image model")
        buttons = row(self._get, self._copy, grow(self._bar), self._stop, STRETCH)
        self.setLayout(
            column(self._title, label(ABOUT, "small", wrap=True), 2, buttons, margins=(16, 14, 16, 14), gap=6)
        )
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._show)
        session.learning.changed.connect(self._show)
        upkeep.download.watch(self._show)

    def _show(self) -> None:
        learning, job = self._session.learning.value, self._upkeep.download.value
        size = learning.model_to_get if learning else 0
        self._get.setText(f"Download ({megabytes(size)})")
        for widget in (self._get, self._copy):
            widget.setVisible(bool(size) and not job)
        for each in (self._bar, self._stop):
            each.setVisible(bool(job))
        if job:
            share = job.progress.done / max(1, job.progress.total) if job.progress else 0
            self._bar.setValue(round(100 * share))
            self._title.setText(f"Getting the image model: {share:.0%}")
            self._ticker.start()
        else:
            self._title.setText(
                "The image model is in use" if learning and learning.can_search else "The image model"
            )
            self._ticker.stop()
