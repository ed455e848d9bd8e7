"""Adding, moving and removing folders."""

from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from phototagger import Folder
from phototagger.gui.commands import outside
from phototagger.gui.dialogs import asking
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.widgets import menus
from phototagger.gui.words import counted, path


class FolderCommands:
    def __init__(self, window: QWidget, session: Session, upkeep: Upkeep) -> None:
        self._window, self._session, self._upkeep = window, session, upkeep

    def add(self, over: QWidget | None = None) -> None:
        asking.folder(over or self._window, "Add a folder of photos", self._upkeep.add_folder)

    def relocate(self, old: Path, over: QWidget | None = None) -> None:
        def moved(new: Path) -> None:
            self._session.edit(
                lambda library: library.folders.relocate(old, new), lambda _: self._upkeep.rescan_all()
            )

        asking.folder(over or self._window, f"Where is “{path(old.name)}” now?", moved)

    def remove(self, folder: Path) -> None:
        self._session.edit(lambda library: library.folders.remove(folder))

    def forget_missing(self, folder: Path | None = None) -> None:
        self._session.edit(lambda library: library.folders.forget_missing(folder))

    def fill(self, menu: QMenu, folder: Folder | None) -> None:
        if folder:
            menus.add(menu, "Open in the file manager", lambda: outside.open_file(folder.path))
            menus.add(menu, "It has moved…", lambda: self.relocate(folder.path))
            forget = f"Forget {counted(folder.offline, 'offline photo')}"
            menus.add(menu, forget, lambda: self.forget_missing(folder.path)).setVisible(bool(folder.offline))
            menus.add(
                menu,
                f"Remove from the library ({counted(folder.photos, 'photo')})",
                lambda: self.remove(folder.path),
            )
            menu.addSeparator()
        menus.add(menu, "Add a folder…", self.add)
        menus.add(menu, "Rescan all folders", self._upkeep.rescan_all)
