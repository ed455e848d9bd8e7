"""Keywords that look like two spellings of one thing, offered for merging."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from phototagger import Changes, Library
from phototagger.gui import words
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.session.session import Session
from phototagger.gui.widgets.basics import STRETCH, button, label, row
from phototagger.gui.widgets.table import Column, Table

if TYPE_CHECKING:
    from phototagger.learning.spellings import LookAlike


class LookAlikesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Look-alike spellings", 720, 440)
        self._session = session
        self.about = label("Looking…", "dim", wrap=True)
        self.table: Table[LookAlike] = Table(
            "Pairs of keywords",
            Column("Merge", lambda pair: self._counted(pair.merge)),
            Column("Into", lambda pair: self._counted(pair.keep)),
            Column("Why", lambda pair: pair.reason, 200),
        )
        self.merge_button = self.main_button("Merge", lambda: self._merge(backwards=False))
        self._swap = button("Merge the other way", lambda: self._merge(backwards=True))
        self.arrange(self.about, self.table, row(self._swap, STRETCH), closer="Close")
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._looking = session.query(self, self._show, self.fail)
        self._looking.ask(lambda library: library.keywords.look_alikes())
        session.changed.connect(self._library_changed)
        self._enable()

    def _library_changed(self, changes: Changes) -> None:
        if changes.tags:
            self._looking.again()

    def _counted(self, tag: str) -> str:
        known = self._session.vocabulary.value.by_path.get(tag)
        return words.keyword(tag) + (f"  ({words.counted(known.photos, 'photo')})" if known else "")

    def _show(self, pairs: "list[LookAlike]") -> None:
        self.about.setText(
            "Select the pairs that mean one thing."
            if pairs
            else "No two keywords look like spellings of one thing."
        )
        if pairs != self.table.items:
            self.table.fill(pairs)
            self.table.select_first()
        self._enable()

    def _enable(self) -> None:
        count = len(self.table.chosen())
        self.merge_button.setText(f"Merge {words.counted(count, 'pair')}")
        self.merge_button.setEnabled(bool(count))
        self._swap.setEnabled(count == 1)

    def _merge(self, backwards: bool) -> None:
        pairs = [
            (pair.keep, pair.merge) if backwards else (pair.merge, pair.keep) for pair in self.table.chosen()
        ]

        def merge(library: Library) -> Changes:
            with library.edit(f"Merge {words.counted(len(pairs), 'pair')} of keywords") as changes:
                for path, into in pairs:
                    library.keywords.merge(path, into)
            return changes

        self.table.clearSelection()
        self._session.edit(merge)
