"""What stands in for a page with nothing on it: why, and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from phototagger.gui import theme, words
from phototagger.gui.session.session import Offer
from phototagger.gui.widgets.basics import STRETCH, button, column, label, row


class EmptyState(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "canvas")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._icon, self.title, self.advice = label(), label("", "title", True), label("", "dim", True)
        self._offer: Offer | None = None
        self.button = button("", lambda: self._offer and self._offer.act(), "primary")
        for each in (self._icon, self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
            each.setFixedWidth(420)
        middle = column(
            STRETCH, self._icon, self.title, self.advice, 6, row(STRETCH, self.button, STRETCH), STRETCH
        )
        self.setLayout(row(STRETCH, middle, STRETCH))
        self.button.hide()

    def tell(self, icon: str, title: str, advice: str = "", offer: Offer | None = None) -> None:
        self._icon.setPixmap(theme.glyph(icon, theme.FAINT, 44, self.devicePixelRatioF()))
        self.title.setText(title)
        self.advice.setText(advice)
        self._offer = offer
        self.button.setText(words.literal(offer.text) if offer else "")
        self.button.setVisible(offer is not None)
