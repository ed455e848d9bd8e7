"""Which photos the page is about: a chip for each filter, and the count."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from phototagger.gui import words
from phototagger.gui.panels.top_bar import FLAGS, RATINGS
from phototagger.gui.session.view_state import Filter, Page, ViewState
from phototagger.gui.widgets.basics import STRETCH, Act, ElidedLabel, label, row, tool

CHIP_WIDTH = 150


class ScopeBar(QFrame):
    def __init__(self, state: ViewState, save_search: Act, accept_all: Act) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.setFixedHeight(34)
        self._state = state
        self.chips = {
            field: tool("", partial(state.narrow, **{field: ""}), "cross", " ", "chip")
            for field in vars(Filter())
        }
        for chip in self.chips.values():
            chip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the cross after the text
        self._all, self.count = label("All photos", "strong"), ElidedLabel("small")
        self._save = tool("Save this search in the sidebar", save_search, "bookmark", role="compact")
        self._accept = tool(
            "Accept every suggestion above a confidence (Ctrl+Shift+Enter)",
            accept_all,
            text="Accept all…",
            role="link",
        )
        self.setLayout(
            row(
                self._all,
                *self.chips.values(),
                self._save,
                4,
                self.count,
                STRETCH,
                self._accept,
                margins=(14, 0, 12, 1),
                gap=5,
            )
        )
        for value in (state.page, state.filter, state.order, state.examples):
            value.watch(self._show_filters)
        for each in (state.page, state.listed, state.selection):
            each.changed.connect(self._show_count)

    def _show_filters(self) -> None:
        wanted, page = self._state.filter.value, self._state.page.value
        texts = {
            "text": wanted.text.strip() and f"“{wanted.text.strip()}”",
            "description": wanted.description
            and page is Page.PHOTOS
            and f"Looks like “{wanted.description}”",
            "folder": wanted.folder and f"In {words.path(Path(wanted.folder).name or wanted.folder)}",
            "keyword": words.keyword(wanted.keyword),
            "rating": RATINGS.get(wanted.rating),
            "flag": FLAGS.get(wanted.flag),
        }
        for field, chip in self.chips.items():
            text = texts[field] or ""
            chip.setVisible(bool(text))
            shown = chip.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideMiddle, CHIP_WIDTH * (1 + (field == "description"))
            )
            chip.setText("\N{LEFT-TO-RIGHT MARK}" + words.literal(shown))
            chip.setAccessibleName(f"Remove the filter {text}")
            chip.setToolTip(words.tooltip(f"Remove the filter {text}"))
        is_narrowed = any(texts.values())
        groups = self._state.order.value.groups.capitalize()
        self._all.setText("Most alike" if self._state.examples.value else groups or "All photos")
        self._all.setVisible(not is_narrowed)
        self._save.setVisible(is_narrowed)
        self._accept.setVisible(page is Page.PHOTOS)
        self.setVisible(page is Page.PHOTOS or (is_narrowed and page is not Page.REPORT))

    def _show_count(self) -> None:
        listed, selected = self._state.listed.value, len(self._state.selection.value)
        text = "Searching…" if listed is None else words.counted(listed, "photo")
        text += f"  ·  {selected:,} selected" if selected else ""
        self.count.setText(text if self._state.page.value is Page.PHOTOS else "Only these photos are offered")
