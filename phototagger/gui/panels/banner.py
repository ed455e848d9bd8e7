"""A strip above the page for what must not be missed. It stays until it is closed, and blocks nothing."""

import logging

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from phototagger import PhototaggerError
from phototagger.gui import words
from phototagger.gui.session.session import Offer
from phototagger.gui.widgets.basics import button, grow, label, row, tool

log = logging.getLogger(__name__)

LONGEST = 600  # characters


class Banner(QFrame):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._offer: Offer | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button = button("", self._take_offer)
        self.setLayout(
            row(
                grow(self.text),
                self.button,
                tool("Close this message", self.hide, "cross"),
                margins=(14, 6, 8, 6),
            )
        )
        self.hide()

    def tell(self, text: str, offer: Offer | None = None) -> None:
        self._offer = offer
        self.text.setText(words.path(text[:LONGEST]))
        self.button.setText(words.literal(offer.text) if offer else "")
        self.button.setVisible(bool(offer))
        self.show()

    def tell_error(self, error: BaseException) -> None:
        self.tell(explained(error))

    def _take_offer(self) -> None:
        if offer := self._offer:
            self.hide()
            offer.act()


def explained(error: BaseException) -> str:
    """Logs it too, if it was not foreseen."""
    if isinstance(error, PhototaggerError):
        return str(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong: {type(error).__name__}: {error}. Help › Show the log has more."
