"""State that several widgets show."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

T = TypeVar("T")


class Value(QObject, Generic[T]):
    changed = Signal()

    def __init__(self, parent: QObject, value: T) -> None:
        super().__init__(parent)
        self.value = value

    def set(self, value: T) -> None:
        if value != self.value:
            self.replace(value)

    def replace(self, value: T) -> None:
        """`set`, without comparing."""
        self.value = value
        self.changed.emit()

    def watch(self, show: Callable[[], object]) -> None:
        """Calls it now and after each change."""
        self.changed.connect(show)
        show()
