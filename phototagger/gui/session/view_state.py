"""What the user is looking at. The bars and the sidebar set it, and the pages show it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QObject, Signal

from phototagger import names, quote
from phototagger.gui.session.value import Value
from phototagger.plugin_api import Ints

NO_PHOTOS: Ints = np.zeros(0, np.int64)
TILE_SIZES = range(110, 361, 10)


class Page(StrEnum):
    PHOTOS = "Photos"
    REVIEW = "Review"
    AUDIT = "Audit"
    REPORT = "Report card"


@dataclass(frozen=True)
class Filter:
    text: str = ""
    description: str = ""
    folder: str = ""
    keyword: str = ""
    rating: str = ""
    """As in a query, such as ">=3"."""
    flag: str = ""
    """One of the query's flags, such as "untagged"."""

    @property
    def query(self) -> str:
        fields = {"folder": self.folder, "tag": self.keyword, "rating": self.rating}
        terms = [f"{field}:{quote(value)}" for field, value in fields.items() if value]
        # The typed text goes last, as it may leave a quote open.
        return " ".join(filter(None, [*terms, self.flag, self.text.strip()]))


@dataclass(frozen=True)
class Order:
    sort: str = "date"
    descending: bool = False
    groups: str = ""
    """"shoots", "bursts", "duplicates", or empty."""


@dataclass(frozen=True, eq=False)
class Examples:
    """What Find similar was given."""

    like: Ints
    unlike: Ints
    by: Literal["subject", "look"] = "subject"


class ViewState(QObject):
    review_asked = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.page = Value(self, Page.PHOTOS)
        self.in_loupe = Value(self, False)
        self.filter = Value(self, Filter())
        self.order = Value(self, Order())
        self.examples: Value[Examples | None] = Value(self, None)
        self.tile_size = Value(self, 160)
        self.fold_bursts = Value(self, True)
        self.tick_from = Value(self, 50)
        """The confidence, in percent, from which review ticks a candidate."""
        self.reviewed = Value(self, "")
        self.review_next = ""
        """The keyword just typed, which review turns to when it is next opened."""
        self.queue: Value[list[tuple[str, int]] | None] = Value(self, None)
        self.listed: Value[int | None] = Value(self, None)
        """How many tiles the grid has; None while it waits for them."""
        self.selection = Value(self, NO_PHOTOS)
        """The ids of the photos that commands apply to."""

    def narrow(self, **fields: Any) -> None:
        self.filter.set(replace(self.filter.value, **fields))

    def browse(self, wanted: Filter) -> None:
        """Show these photos, or on another page, work on them."""
        self.examples.set(None)
        self.filter.replace(wanted)
        self.turn_to(Page.PHOTOS if wanted.description or self.page.value is Page.REPORT else self.page.value)

    def turn_to(self, page: Page) -> None:
        if page is Page.REVIEW and self.review_next:
            self.review(self.review_next)
        self.in_loupe.set(False)
        self.page.set(page)

    def review(self, keyword: str) -> None:
        if self.filter.value.keyword == keyword:  # those photos have it already
            self.narrow(keyword="")
        self.forget_typed()
        self.review_asked.emit(keyword)
        self.turn_to(Page.REVIEW)

    def forget_typed(self) -> None:
        self.review_next = ""

    def resize_tiles(self, size: int) -> None:
        self.tile_size.set(max(TILE_SIZES[0], min(size, TILE_SIZES[-1])))

    def keyword_moved(self, old: str, new: str) -> None:
        """After a rename, move or merge, go on showing the same keyword."""

        def follow(tag: str) -> str:
            return new + tag.removeprefix(old) if old in names.lineage(tag) else tag

        self.review_next = follow(self.review_next)
        self.narrow(keyword=follow(self.filter.value.keyword))
        if (reviewed := follow(self.reviewed.value)) != self.reviewed.value:
            self.review_asked.emit(reviewed)

    def select(self, ids: Ints) -> None:
        if not np.array_equal(ids, self.selection.value):
            self.selection.replace(ids)
