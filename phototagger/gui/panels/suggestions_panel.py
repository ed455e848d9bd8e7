"""Up to nine suggestions for the selection. Each keeps its number until the selection changes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from phototagger import Changes, SharedSuggestion, Unavailable
from phototagger.gui import theme, words
from phototagger.gui.dialogs.why import WhyDialog
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    column,
    describe,
    grow,
    label,
    row,
    tool,
)

SLOTS = 9


class SuggestionRow(QFrame):
    """Dashed, amber and in italics, so that it is never taken for a keyword that the photo has."""

    def __init__(self, number: int, decide: Callable[[bool], None], explain: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "suggestion")
        self.number = number
        self.suggestion: SharedSuggestion | None = None
        self.name, self._figures = ElidedLabel("suggested", Qt.TextElideMode.ElideLeft), label("", "small")
        self.accept = tool("", lambda: decide(True), role="compact")
        self.reject = tool("", lambda: decide(False), role="compact")
        self.why = tool("", explain, "why", role="compact")
        self.accept.setIcon(theme.icon("check", theme.ACCEPTED))
        self.reject.setIcon(theme.icon("cross", theme.REJECTED))
        buttons = row(self.accept, self.reject, self.why, gap=0)
        self.setLayout(
            row(
                label(str(number), "small"),
                grow(self.name),
                self._figures,
                buttons,
                margins=(7, 0, 1, 0),
                gap=6,
            )
        )
        self.hide()

    def offer(self, suggestion: SharedSuggestion, among: int) -> None:
        self.suggestion = suggestion
        name, count = words.keyword(suggestion.tag), len(suggestion.photos.ids)
        self.name.setText(name)
        self._figures.setText(f"×{count:,}  " * (among > 1) + words.percent(suggestion.confidence))
        photos = words.counted(count, "photo")
        self._figures.setToolTip(f"Suggested for {photos}, with this confidence")
        describe(self.accept, f"Accept “{name}” for {photos} (Alt+{self.number})")
        describe(self.reject, f"Reject “{name}” for {photos} (Alt+Shift+{self.number})")
        describe(self.why, f"Why “{name}”?")
        self.setEnabled(True)
        self.show()


class SuggestionsPanel(QWidget):
    def __init__(self, session: Session, state: ViewState) -> None:
        super().__init__()
        self._session, self._state = session, state
        self.rows = [
            SuggestionRow(at + 1, partial(self.decide, at), partial(self.explain, at)) for at in range(SLOTS)
        ]
        self.note = label("", "dim", wrap=True)
        self.setLayout(column(self.note, *self.rows, STRETCH, margins=(10, 2, 10, 6), gap=3))
        self._suggesting = session.query(self, self._show, self._failed)
        self._tags: list[str] = []
        state.selection.changed.connect(self._selection_changed)
        session.changed.connect(self._library_changed)
        session.learnt.connect(self._suggesting.again)

    @property
    def busy(self) -> bool:
        return self._suggesting.busy

    def decide(self, slot: int, accept: bool) -> None:
        if not (
            self.rows[slot].isEnabled()
            and self.rows[slot].isVisible()
            and (offered := self.rows[slot].suggestion)
        ):
            return
        self.rows[slot].setEnabled(False)
        self._session.edit(
            lambda library: (library.accept if accept else library.reject)(offered.tag, offered.photos)
        )

    def explain(self, slot: int) -> None:
        if offered := self.rows[slot].suggestion:
            WhyDialog(self, self._session, offered.tag, int(offered.photos.ids[0])).open()

    def showEvent(self, event: object) -> None:
        self._selection_changed()

    def _selection_changed(self) -> None:
        ids, self._tags = self._state.selection.value, []
        for each in self.rows:
            each.setEnabled(False)
        if len(ids) and self.isVisible():
            self.note.setText("Looking…")
            self._suggesting.ask(lambda library: library.suggest_together(library.photos_by_id(ids), SLOTS))
        else:
            self._suggesting.drop()
            self._show([])

    def _library_changed(self, changes: Changes) -> None:
        if changes.tags:
            self._suggesting.again()

    def _failed(self, error: BaseException) -> None:
        self._show([])
        if isinstance(error, Unavailable):
            self.note.setText(str(error))
        else:
            self._session.workers.report(error)

    def _show(self, found: list[SharedSuggestion]) -> None:
        offered = {each.tag: each for each in found}
        self._tags += [tag for tag in offered if tag not in self._tags]
        for slot in range(
            min(SLOTS, len(self._tags))
        ):  # once all are taken, a spent slot goes to one that waits
            if self._tags[slot] not in offered and len(self._tags) > SLOTS:
                self._tags[slot] = self._tags.pop(SLOTS)
        for slot, each in enumerate(self.rows):
            if slot >= len(self._tags):
                each.hide()
            elif self._tags[slot] in offered:
                each.offer(offered[self._tags[slot]], len(self._state.selection.value))
            else:
                each.setEnabled(False)
        self.note.setText(self._why_none())
        self.note.setVisible(not self._tags)

    def _why_none(self) -> str:
        if not len(self._state.selection.value):
            return "Select photos to see what suits them."
        if (learning := self._session.learning.value) and learning.learnt_at:
            return "Nothing likely enough to suggest."
        return "Suggestions begin once a few photos have keywords."
