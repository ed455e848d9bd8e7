"""Writing keywords to files, after a dry run that lists what would change."""

from PySide6.QtWidgets import QCheckBox, QWidget

from phototagger import FileEdit, WriteReport
from phototagger.gui import words
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.dialogs.problems import ProblemsDialog
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.workers import Lane
from phototagger.gui.widgets.basics import label
from phototagger.gui.widgets.table import Column, Table

EMBED = "Write inside JPEGs, where Lightroom looks, and not to sidecars"
AUTOMATIC = "From now on, write by itself after every change"


class WriteDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Write keywords to files", 760, 480)
        self._session, self._window = session, parent.window()
        self.summary = label("", "dim", wrap=True)
        self.table = Table[FileEdit](
            "Files that would change",
            Column("File", lambda edit: words.short_path(edit.path)),
            Column("Gains", lambda edit: ", ".join(map(words.keyword, edit.added))),
            Column("Loses", lambda edit: ", ".join(map(words.keyword, edit.removed)), 170),
        )
        self.embed, self.automatic = QCheckBox(EMBED), QCheckBox(AUTOMATIC)
        self.embed.setChecked(session.settings.value.embed)
        self.automatic.setChecked(session.settings.value.auto_write)
        self.write_button = self.main_button("Write", self._write)
        self.arrange(self.summary, self.table, self.embed, self.automatic)
        self._trying = session.query(self, self._show, self.fail)
        self.embed.toggled.connect(self._try)
        self.finished.connect(lambda: self._trying.drop())
        self._try()

    def _try(self) -> None:
        embed = self.embed.isChecked()
        self.summary.setText("Looking at the files…")
        self.write_button.setText("Write")
        self._trying.ask_long(
            lambda library, cancel: library.write_keywords(embed, cancel=cancel, dry_run=True)
        )

    def _show(self, report: WriteReport) -> None:
        self.table.fill(report.edits)
        files = words.counted(len(report.edits), "file")
        told = [
            f"{files} would change. Nothing has been written yet."
            if report.edits
            else "No file needs to change."
        ]
        for problems, fate in (
            (report.not_embedded, "would get a sidecar instead"),
            (report.problems, "can’t be written"),
        ):
            if problems:
                first = problems[0]
                told.append(
                    words.path(f"{len(problems):,} {fate}, such as {first.path.name}: {first.reason}")
                )
        self.summary.setText("\n".join(told))
        self.write_button.setText(f"Write {files}" if report.edits else "OK")

    def _write(self) -> None:
        session, window, embed = self._session, self._window, self.embed.isChecked()

        def done(report: WriteReport) -> None:
            text = f"Wrote {words.counted(len(report.edits), 'file')}."
            if report.problems:
                offer = Offer("Show why", lambda: ProblemsDialog(window, session).open())
                session.say(f"{text} {len(report.problems):,} could not be written.", offer)
            else:
                session.say(text)

        session.configure({"embed": embed, "auto_write": self.automatic.isChecked()})
        session.jobs.start(
            Lane.CHORE, lambda library, job: library.write_keywords(embed, job.report, job.cancel), done
        )
        self.accept()
