"""Commands about the library as a whole: writing, importing, exporting and searches."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from phototagger import Changes, Library, Problem
from phototagger.gui import words
from phototagger.gui.dialogs import asking
from phototagger.gui.dialogs.problems import ProblemsDialog
from phototagger.gui.dialogs.write import WriteDialog
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.session.workers import Lane


class LibraryCommands:
    def __init__(self, window: QWidget, session: Session, state: ViewState) -> None:
        self._window, self._session, self._state = window, session, state

    def write(self) -> None:
        WriteDialog(self._window, self._session).open()

    def show_problems(self) -> None:
        ProblemsDialog(self._window, self._session).open()

    def save_search(self) -> None:
        wanted = self._state.filter.value
        about = "It goes in the sidebar, and always shows the photos that match now."
        asking.TextDialog(self._window, "Save this search as", about, "Save").ask_to_edit(
            self._session,
            lambda library, name: library.searches.save(name, wanted.query, wanted.description),
            wanted.description or wanted.text,
        )

    def import_keyword_list(self) -> None:
        def chosen(file: Path) -> None:
            self._session.edit(lambda library: library.keywords.import_list(file))

        asking.file_to_read(self._window, "Import a keyword list", "Lightroom keyword lists (*.txt)", chosen)

    def export_keyword_list(self) -> None:
        self._export(
            "Export the keyword list",
            "keywords.txt",
            lambda library, file: library.keywords.export_list(file),
        )

    def import_tags(self) -> None:
        missing: list[Problem] = []

        def read(library: Library, file: Path) -> Changes:
            changes, missing[:] = library.import_tags(file)
            return changes

        def done(_: Changes) -> None:
            if missing:
                photos, first = words.counted(len(missing), "photo"), words.path(missing[0].path.name)
                self._session.say(f"Imported, except for {photos} not in this library, such as {first}.")

        def chosen(file: Path) -> None:
            self._session.edit(lambda library: read(library, file), done)

        asking.file_to_read(
            self._window, "Import tags and decisions", "Exported by phototagger (*.json)", chosen
        )

    def export_tags(self, suffix: str) -> None:
        self._export("Export tags and decisions", f"tags.{suffix}", Library.export_tags)

    def back_up(self) -> None:
        self._session.workers.submit(Lane.CHORE, Library.back_up, self._saved)

    def _export(self, title: str, name: str, write: Callable[[Library, Path], None]) -> None:
        def chosen(file: Path) -> None:
            self._session.workers.submit(
                Lane.CHORE, lambda library: write(library, file), lambda _: self._saved(file)
            )

        asking.file_to_write(self._window, title, name, chosen)

    def _saved(self, file: Path) -> None:
        self._session.say(f"Saved {words.path(file)}")
