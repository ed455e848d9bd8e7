"""What is known of the selected photo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from phototagger import Changes, Photo
from phototagger.gui import words
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.widgets.basics import ElidedLabel, column

LINES = 6


class DetailsPanel(QWidget):
    def __init__(self, session: Session, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.lines = [ElidedLabel("small" if at else "", Qt.TextElideMode.ElideMiddle) for at in range(LINES)]
        self.setLayout(column(*self.lines, margins=(13, 2, 10, 8), gap=2))
        self._reading = session.query(self, self._show_photo)
        state.selection.watch(self._selection_changed)
        session.changed.connect(self._library_changed)

    def _selection_changed(self) -> None:
        if len(ids := self._state.selection.value) == 1:
            self._reading.ask(lambda library: library.photos_by_id(ids)[0])
        else:
            self._reading.drop()
            self._show([f"{words.counted(len(ids), 'photo')} selected" if len(ids) else "No photo selected"])

    def _library_changed(self, changes: Changes) -> None:
        if changes.listing:
            self._reading.again()

    def _show_photo(self, photo: Photo) -> None:
        self._show(_described(photo))
        self.lines[1].setToolTip(words.tooltip(words.path(photo.path)))

    def _show(self, texts: list[str]) -> None:
        for line, text in zip(self.lines, texts + [""] * LINES, strict=False):
            line.setText(text)


def _described(photo: Photo) -> list[str]:
    def line(*parts: str) -> str:
        return "  ·  ".join(filter(None, parts))

    rating = "Binned" if photo.rating < 0 else "★" * photo.rating
    lines = [
        words.path(photo.path.name) + (f" + {words.path(photo.raw.suffix[1:])}" if photo.raw else ""),
        words.short_path(photo.path.parent),
        line(f"{words.day(photo.taken)}, {photo.taken:%H:%M:%S}" if photo.taken else "", rating),
        line(f"{photo.width} × {photo.height}" if photo.width else "", "" if photo.online else "Offline"),
        line(photo.camera, photo.lens),
        "{:.5f}°, {:.5f}°".format(*photo.position) if photo.position else "",
    ]
    return list(filter(None, lines))
