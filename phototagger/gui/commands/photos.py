"""What can be done with the selected photos."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QApplication, QWidget

from phototagger import Library, Photo, PhotoList
from phototagger.gui import words
from phototagger.gui.commands import outside
from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.dialogs.accept_all import AcceptAllDialog
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.session.workers import Lane
from phototagger.gui.tiles.tiles import Tiles

T = TypeVar("T")


class PhotoCommands:
    def __init__(
        self, window: QWidget, session: Session, state: ViewState, keywords: KeywordCommands
    ) -> None:
        self._window, self._session, self._state, self._keywords = window, session, state, keywords
        self._copied: list[str] = []

    def reveal(self) -> None:
        self._read(_first, lambda photo: outside.reveal(photo.path))

    def open_in_editor(self) -> None:
        self._read(_first, lambda photo: outside.open_file(photo.raw or photo.path))

    def copy_paths(self) -> None:
        self._read(
            lambda _, photos: [words.path(photo.path) for photo in photos],
            lambda paths: self._copy(paths, "path"),
        )

    def copy_keywords(self) -> None:
        def take(tags: list[str]) -> None:
            self._copied = tags
            self._copy(tags, "keyword")

        self._read(lambda library, photos: list(library.tags_of(photos)), take)

    def paste_keywords(self) -> None:
        """Only what was copied here: whatever else is on the clipboard is unlikely to be keywords."""
        if self._copied:
            self._keywords.give(self._copied)
        else:
            self._session.say("Copy the keywords of a photo first.")

    def accept_all(self, listed: Tiles) -> None:
        """For a selection of several, or else for all that the grid lists."""
        selected = self._state.selection.value
        ids = selected if len(selected) > 1 else listed.covered_by(range(len(listed)))
        AcceptAllDialog(self._window, self._session, ids, len(selected) > 1).open()

    def _copy(self, lines: list[str], noun: str) -> None:
        QApplication.clipboard().setText("\n".join(lines))
        self._session.say(f"Copied {words.counted(len(lines), noun)}.")

    def _read(self, read: Callable[[Library, PhotoList], T], then: Callable[[T], object]) -> None:
        if len(ids := self._state.selection.value):
            self._session.workers.submit(
                Lane.QUERY, lambda library: read(library, library.photos_by_id(ids)), then
            )


def _first(_: Library, photos: PhotoList) -> Photo:
    return photos[0]
