"""Files that could not be read or written, and keywords that other programs removed."""

from PySide6.QtWidgets import QTabWidget, QWidget

from phototagger import Library, Problem, Removal
from phototagger.gui import words
from phototagger.gui.commands import outside
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.session.session import Session
from phototagger.gui.session.workers import Lane
from phototagger.gui.widgets.basics import STRETCH, button, column, frame, grow, label, row
from phototagger.gui.widgets.table import Column, Table

REMOVED = "Another program took these keywords off, so they were taken off here too."
NO_PROBLEMS = "There are none. Files that can’t be read or written, and plugins that fail, are listed here."


class ProblemsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Problems", 860, 480)
        self._session = session
        self.problems = Table[Problem](
            "Problems",
            Column("File", lambda each: words.short_path(each.path), 260),
            Column("What is wrong", lambda each: words.path(each.reason)),
        )
        self.removals = Table[Removal](
            "Keywords removed by other programs",
            Column("Photo", lambda each: words.short_path(each.photo.path)),
            Column("Keyword", lambda each: words.keyword(each.tag), 260),
        )
        self._detail = label("", "dim", wrap=True)
        self._reveal = button(
            "Show in the file manager", lambda: outside.reveal(self.problems.chosen()[0].path)
        )
        self.restore_button, self._dismiss = (
            button("Restore", self._restore),
            button("Leave them off", self._dismiss_all),
        )
        detail = row(grow(self._detail), self._reveal)
        removed = label(REMOVED, "dim"), self.removals, row(self.restore_button, self._dismiss, STRETCH)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Kinds of problem")
        self.tabs.addTab(frame(column(self.problems, detail, margins=(0, 10, 0, 0))), "Files and plugins")
        self.tabs.addTab(frame(column(*removed, margins=(0, 10, 0, 0))), "Removed elsewhere")
        self.arrange(self.tabs, closer="Close")
        for table in (self.problems, self.removals):
            table.selectionModel().selectionChanged.connect(self._show_chosen)
        self._reading = session.query(self, self._show, self.fail)
        self._reading.ask(lambda library: (library.problems(), library.removals()))
        session.status.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self._reading.again()

    def _show(self, found: tuple[list[Problem], list[Removal]]) -> None:
        problems, removals = found
        if problems != self.problems.items:
            self.problems.fill(problems)
            self.problems.select_first()
        if removals != self.removals.items:
            self.removals.fill(removals)
        self.tabs.setTabText(0, f"Files and plugins ({len(problems):,})")
        self.tabs.setTabText(1, f"Removed elsewhere ({len(removals):,})")
        if removals and not problems:
            self.tabs.setCurrentIndex(1)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen, removals = self.problems.chosen(), self.removals.chosen() or self.removals.items
        self._detail.setText(
            words.path(f"{chosen[0].path}\n{chosen[0].reason}")
            if chosen
            else NO_PROBLEMS * (not self.problems.items)
        )
        self._reveal.setVisible(bool(chosen))
        self.restore_button.setText(f"Restore {words.counted(len(removals), 'keyword')}")
        self.restore_button.setEnabled(bool(removals))
        self._dismiss.setEnabled(bool(removals))

    def _restore(self) -> None:
        removals = self.removals.chosen() or self.removals.items
        self._session.edit(lambda library: library.restore_removals(removals))

    def _dismiss_all(self) -> None:
        self._session.workers.submit(Lane.EDIT, Library.dismiss_removals)
