"""The layout and the last view, kept beside the library."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings

from phototagger.gui.session.value import Value
from phototagger.gui.session.view_state import Filter, Order, Page, ViewState

FILE_NAME = "window.ini"

Plain = TypeVar("Plain", int, bool, str)


class Memory:
    def __init__(self, directory: Path) -> None:
        self._settings = QSettings(str(directory / FILE_NAME), QSettings.Format.IniFormat)
        self._savers: dict[str, Callable[[], object]] = {}

    def keep(self, key: str, get: Callable[[], Plain], put: Callable[[Plain], object]) -> None:
        """`put` is given the stored value now, and `get` is asked when the window closes."""
        kind = type(get())
        self._keep_text(key, lambda: json.dumps(get()), lambda text: put(kind(json.loads(text))))

    def keep_bytes(
        self, key: str, get: Callable[[], QByteArray], put: Callable[[QByteArray], object]
    ) -> None:
        self._keep_text(key, lambda: get().data().hex(), lambda text: put(QByteArray(bytes.fromhex(text))))

    def keep_value(self, key: str, value: Value[Plain]) -> None:
        self.keep(key, lambda: value.value, value.set)

    def keep_view(self, state: ViewState) -> None:
        self.keep("page", lambda: str(_resumable(state.page.value)), lambda name: state.page.set(Page(name)))
        self._keep_text(
            "filter",
            lambda: json.dumps(asdict(state.filter.value)),
            lambda text: state.filter.set(Filter(**json.loads(text))),
        )
        self._keep_text(
            "order",
            lambda: json.dumps(asdict(state.order.value)),
            lambda text: state.order.set(Order(**json.loads(text))),
        )
        self.keep("tile_size", lambda: state.tile_size.value, state.resize_tiles)
        self.keep_value("fold_bursts", state.fold_bursts)
        self.keep_value("tick_from", state.tick_from)
        self.keep_value("reviewed", state.reviewed)

    def save(self) -> None:
        for key, get in self._savers.items():
            self._settings.setValue(key, get())
        self._settings.sync()

    def _keep_text(self, key: str, get: Callable[[], str], put: Callable[[str], object]) -> None:
        self._savers[key] = get
        if isinstance(stored := self._settings.value(key), str):
            with suppress(ValueError, TypeError):  # damaged, or from another version: the default will do
                put(stored)


def _resumable(page: Page) -> Page:
    """The report card takes minutes of work, which nobody should get unasked."""
    return Page.PHOTOS if page is Page.REPORT else page
