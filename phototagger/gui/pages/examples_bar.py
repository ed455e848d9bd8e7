"""Above the results of Find similar: the examples, and ways to refine them."""

from dataclasses import replace
from typing import Literal

import numpy as np
from PySide6.QtWidgets import QFrame

from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.tiles.strip import Strip
from phototagger.gui.widgets.basics import (
    STRETCH,
    Act,
    button,
    column,
    grow,
    label,
    row,
    switch,
    tool,
)
from phototagger.gui.words import counted


class ExamplesBar(QFrame):
    def __init__(self, session: Session, state: ViewState, back: Act) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._state, self._examples = state, state.examples
        self._title, self._strip = label("", "strong"), Strip(session, "Examples", 52)
        self._by = {
            "subject": tool(
                "Compare what is in the photos", lambda: self._compare("subject"), text="By subject"
            ),
            "look": tool("Compare colour and texture", lambda: self._compare("look"), text="By look"),
        }
        for each in self._by.values():
            each.setCheckable(True)
            each.setAutoExclusive(True)
        self._more = button(
            "More like this", self.more_like_this, tip="Add the selection to the examples (M)"
        )
        self._less = button("Not this", self.not_this, tip="Steer away from the selection (N)")
        fold = switch("Fold bursts", state.fold_bursts)
        top = row(
            tool("Back (Esc)", back, "back", "Back"), self._title, STRETCH, *self._by.values(), 8, fold, gap=4
        )
        self.setLayout(
            column(top, row(grow(self._strip), self._more, self._less), margins=(8, 6, 12, 6), gap=4)
        )
        state.examples.watch(self._show)
        state.selection.watch(self._enable)

    def more_like_this(self) -> None:
        if (now := self._examples.value) and len(chosen := self._state.selection.value):
            self._examples.set(replace(now, like=np.concatenate([now.like, chosen])))

    def not_this(self) -> None:
        if (now := self._examples.value) and len(chosen := self._state.selection.value):
            self._examples.set(replace(now, unlike=np.concatenate([now.unlike, chosen])))

    def _compare(self, by: Literal["subject", "look"]) -> None:
        if now := self._examples.value:
            self._examples.set(replace(now, by=by))

    def _enable(self) -> None:
        for each in (self._more, self._less):
            each.setEnabled(bool(len(self._state.selection.value)))

    def _show(self) -> None:
        self.setVisible(bool(now := self._examples.value))
        if now:
            unlike = f", unlike {len(now.unlike):,}" if len(now.unlike) else ""
            self._title.setText(f"Similar to {counted(len(now.like), 'photo')}{unlike}")
            self._strip.show_photos(now.like, now.unlike)
            self._by[now.by].setChecked(True)
