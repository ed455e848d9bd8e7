"""Accepting everything above a confidence, after a look at what that means."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from phototagger import Batch, SharedSuggestion
from phototagger.gui import words
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.session.session import Session
from phototagger.gui.session.value import Value
from phototagger.gui.tiles.strip import Strip
from phototagger.gui.widgets.basics import STRETCH, ElidedLabel, button, grow, label, row, slider
from phototagger.gui.widgets.table import Column, Table
from phototagger.plugin_api import Ints


class AcceptAllDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, ids: Ints, are_selected: bool) -> None:
        photos = words.counted(len(ids), "selected photo" if are_selected else "photo")
        super().__init__(parent, f"Accept suggestions for {photos}", 640, 540)
        self._session, self._ids = session, ids
        self.batch: Batch | None = None
        self._least, self._threshold, self.summary = Value(self, 80), label(), label("", "strong", wrap=True)
        self.slider = slider("Least confidence", self._least, range(50, 100), 300)
        self.slider.setPageStep(5)
        self.table = Table[SharedSuggestion](
            "Suggestions by keyword",
            Column("Keyword", lambda each: words.keyword(each.tag)),
            Column("Photos", lambda each: f"{len(each.photos.ids):,}", 90, lambda each: len(each.photos.ids)),
            Column(
                "Confidence", lambda each: words.percent(each.confidence), 110, lambda each: each.confidence
            ),
        )
        self._weakest, self._strip = ElidedLabel("small"), Strip(session, "The least sure photos", 72)
        self.table.selectionModel().selectionChanged.connect(self._show_weakest)
        self.accept_button = self.main_button("Accept", lambda: self._accept_only(self.table.items))
        self._only_chosen = button("", lambda: self._accept_only(self.table.chosen()))
        self.arrange(
            row(self._threshold, STRETCH, self.slider),
            self.summary,
            self.table,
            row(grow(self._weakest), self._only_chosen),
            self._strip,
        )
        self._previewing = session.query(self, self._show, self.fail)
        self._least.watch(self._preview)
        self.finished.connect(lambda: self._previewing.drop())
        self.slider.setFocus()

    def _preview(self) -> None:
        least, ids = self._least.value / 100, self._ids
        self.batch = None
        self.accept_button.setEnabled(False)
        self._only_chosen.setEnabled(False)
        self._threshold.setText(f"With a confidence of at least {least:.0%}")
        self.summary.setText("Counting…")
        self._previewing.ask_long(
            lambda library, cancel: library.confident(least, library.photos_by_id(ids), cancel=cancel)
        )

    def _show(self, batch: Batch) -> None:
        self.batch = batch
        self.table.fill(batch.suggestions)
        self.table.select_first()
        self._show_weakest()
        self.summary.setText(
            f"{words.counted(batch.count, 'keyword')} on {words.counted(batch.photos, 'photo')}. "
            f"Expect about {words.percent(batch.precision)} to be right."
            if batch.count
            else "Nothing is that sure. Lower the confidence, or review by the page."
        )
        self.accept_button.setText(f"Accept {words.counted(batch.count, 'suggestion')}")
        self.accept_button.setEnabled(bool(batch.count))

    def _show_weakest(self) -> None:
        chosen = self.table.chosen()
        self._weakest.setText(f"The least sure for “{words.keyword(chosen[0].tag)}”:" if chosen else "")
        self._only_chosen.setText(f"Accept only the selected rows ({_count(chosen):,})")
        self._only_chosen.setEnabled(bool(chosen))
        self._strip.show_photos(chosen[0].photos.ids[::-1] if chosen else self._ids[:0])

    def _accept_only(self, rows: list[SharedSuggestion]) -> None:
        if self.batch:
            batch = replace(self.batch, suggestions=tuple(rows), count=_count(rows))
            self._session.edit(lambda library: library.accept_all(batch))
            self.accept()


def _count(rows: list[SharedSuggestion]) -> int:
    return sum(len(each.photos.ids) for each in rows)
