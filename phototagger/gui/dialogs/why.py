"""The keyworded photos behind a suggestion."""

import numpy as np
from PySide6.QtWidgets import QWidget

from phototagger import Match
from phototagger.gui import words
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.session.session import Session
from phototagger.gui.tiles.strip import Strip
from phototagger.gui.tiles.tiles import Tiles
from phototagger.gui.widgets.basics import label

SHOWN = 6


class WhyDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, tag: str, photo: int) -> None:
        super().__init__(parent, f"Why “{words.keyword(tag)}”?", 860)
        subject, self.support = (
            Strip(session, "The photo", 180),
            Strip(session, "Photos with the keyword", 100),
        )
        subject.show_photos(np.array([photo]))
        self._about = label("Looking…", "dim", wrap=True)
        self.arrange(subject, self._about, self.support, closer="Close")
        self._asking = session.query(self, self._show, self.fail)
        self._asking.ask(lambda library: library.why(tag, library.photos_by_id([photo])[0], SHOWN))

    def _show(self, found: list[Match]) -> None:
        self.support.show_photos(Tiles.of(found).ids)
        self.support.setVisible(bool(found))
        self._about.setText(
            "These photos have that keyword, and speak most for it here:"
            if found
            else "No photo like it has that keyword yet, so the suggestion rests on what the word means."
        )
