"""The top of the sidebar: all photos, saved searches and folders."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint

from phototagger import Folder, SavedSearch
from phototagger.gui import theme, words
from phototagger.gui.commands.folders import FolderCommands
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import Filter, ViewState
from phototagger.gui.widgets import menus
from phototagger.gui.widgets.outline import Outline, Row

ALL, UNTAGGED, SEARCH, FOLDER = "all", "untagged", "search:", "folder:"


class Places(Outline):
    def __init__(self, session: Session, state: ViewState, folders: FolderCommands) -> None:
        super().__init__("Folders and saved searches")
        self._session, self._state, self._folders = session, state, folders
        for value in (session.status, session.searches, session.folders):
            value.changed.connect(self._refresh)
        state.filter.watch(self._mark_place)
        self.picked.connect(self._go)
        self.menu_asked.connect(self._show_menu)

    def _refresh(self) -> None:
        self.show_rows(self._rows())

    def _rows(self) -> Iterator[Row]:
        if status := self._session.status.value:
            yield Row(ALL, "All photos", f"{status.photos:,}", icon="photo")
            yield Row(UNTAGGED, "Without keywords", f"{status.photos - status.tagged:,}", icon="untagged")
        for search in self._session.searches.value:
            tip = "\n".join(filter(None, [search.name, search.description, words.path(search.query)]))
            yield Row(SEARCH + search.name, search.name, icon="bookmark", tip=tip)
        listed: set[Path] = set()
        for folder in self._session.folders.value or ():
            parent = next((above for above in folder.path.parents if above in listed), None)
            listed.add(folder.path)
            yield _folder_row(folder, parent)

    def _mark_place(self) -> None:
        wanted = self._state.filter.value
        saved = next((each for each in self._session.searches.value if _filter_of(each) == wanted), None)
        if wanted.folder or saved:
            self.mark(SEARCH + saved.name if saved else FOLDER + wanted.folder)
        else:
            self.mark({Filter(): ALL, Filter(flag=UNTAGGED): UNTAGGED}.get(wanted, ""))

    def _go(self, key: str) -> None:
        if key.startswith(FOLDER):
            self._state.browse(replace(self._state.filter.value, folder=key.removeprefix(FOLDER)))
        elif key.startswith(SEARCH):
            self._state.browse(
                next(_filter_of(each) for each in self._session.searches.value if SEARCH + each.name == key)
            )
        else:
            self._state.browse(Filter(flag=UNTAGGED if key == UNTAGGED else ""))

    def _show_menu(self, key: str, at: QPoint) -> None:
        menu = menus.passing(self)
        if key.startswith(SEARCH):
            name = key.removeprefix(SEARCH)
            menus.add(
                menu,
                "Delete this saved search",
                lambda: self._session.edit(lambda library: library.searches.delete(name)),
            )
        else:
            folders = self._session.folders.value or ()
            self._folders.fill(menu, next((each for each in folders if FOLDER + str(each.path) == key), None))
        menu.popup(at)


def _filter_of(search: SavedSearch) -> Filter:
    return Filter(search.query, search.description)


def _folder_row(folder: Folder, parent: Path | None) -> Row:
    is_away = 0 < folder.offline == folder.photos
    return Row(
        FOLDER + str(folder.path),
        words.path(folder.path.relative_to(parent) if parent else folder.path.name or folder.path),
        f"{folder.photos:,}",
        FOLDER + str(parent) if parent else "",
        "offline" if is_away else "folder",
        words.path(folder.path) + (f"\n{folder.offline:,} offline" if folder.offline else ""),
        theme.DIM if is_away else theme.TEXT,
    )
