"""The menus and their keys. The Photo menu is also the context menu of every tile."""

from functools import partial
from importlib.metadata import version

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar

from phototagger.gui import words
from phototagger.gui.commands import outside
from phototagger.gui.commands.commands import Commands
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.dialogs.keys import KeysDialog
from phototagger.gui.dialogs.settings import SettingsDialog
from phototagger.gui.panels.top_bar import PAGES
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.view_state import TILE_SIZES, Page, ViewState
from phototagger.gui.widgets.basics import label
from phototagger.gui.widgets.menus import add
from phototagger.gui.workspace import Workspace
from phototagger.plugin_api import data_folder

LONGEST_STEP = 60  # characters of an undo step's label
ABOUT = "Learns your own keywords and suggests them. No photo and no keyword ever leaves this computer."


class MenuBar(QMenuBar):
    def __init__(
        self, session: Session, state: ViewState, upkeep: Upkeep, commands: Commands, workspace: Workspace
    ) -> None:
        super().__init__()
        self._session, self._state, self._commands, self._workspace = session, state, commands, workspace
        self._counting: dict[QAction, str] = {}
        self._fill_file(self.addMenu("&File"), upkeep)
        self._fill_edit(self.addMenu("&Edit"))
        self._fill_view(self.addMenu("&View"))
        self._fill_photo(photo := self.addMenu("&Photo"))
        self._fill_keywords(self.addMenu("&Keywords"))
        self._fill_help(self.addMenu("&Help"))
        workspace.stage.menu_asked.connect(lambda at: photo.popup(at))
        self._add_suggestion_keys()
        session.status.watch(self._show_history)
        for value in (state.selection, state.page, state.examples):
            value.watch(self._show_selection)

    def _fill_file(self, menu: QMenu, upkeep: Upkeep) -> None:
        folders, library = self._commands.folders, self._commands.library
        add(menu, "Add a folder…", folders.add, "Ctrl+O")
        add(menu, "Rescan all folders", upkeep.rescan_all, "F5")
        self._forget = add(menu, "Forget offline photos", folders.forget_missing)
        menu.addSeparator()
        add(menu, "Write keywords to files…", library.write, "Ctrl+S")
        add(menu, "Problems…", library.show_problems)
        menu.addSeparator()
        add(menu, "Import tags and decisions…", library.import_tags)
        add(menu, "Export tags and decisions as JSON…", partial(library.export_tags, "json"))
        add(menu, "Export tags and decisions as CSV…", partial(library.export_tags, "csv"))
        add(menu, "Back up the catalogue", library.back_up)
        menu.addSeparator()
        settings = add(
            menu,
            "Settings…",
            lambda: SettingsDialog(self._workspace, self._session, upkeep, folders).open(),
            "Ctrl+,",
        )
        settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        add(menu, "Quit", lambda: self._workspace.window().close(), "Ctrl+Q").setMenuRole(
            QAction.MenuRole.QuitRole
        )

    def _fill_edit(self, menu: QMenu) -> None:
        grid, search = self._workspace.stage.photos.grid, self._workspace.top_bar.search
        self._undo = add(menu, "Undo", self._session.undo, "Ctrl+Z")
        self._redo = add(menu, "Redo", self._session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        add(menu, "Select all", self._select_all, "Ctrl+A")
        add(menu, "Select none", lambda: grid.select_all(False), "Ctrl+D")
        menu.addSeparator()
        add(menu, "Search", lambda: search.begin(describing=False), "Ctrl+F")
        add(menu, "Search by description", lambda: search.begin(describing=True), "Ctrl+Shift+F")
        add(menu, "Save this search…", self._commands.library.save_search)

    def _fill_view(self, menu: QMenu) -> None:
        workspace, bar = self._workspace, self._workspace.top_bar
        for page, (_, key) in PAGES.items():
            add(menu, page, partial(self._state.turn_to, page), key)
        menu.addSeparator()
        add(menu, "Zoom to 100%", workspace.stage.zoom, "Z")
        add(menu, "Back", workspace.escape, "Esc", "Alt+Left")
        add(menu, "Next part of the window", workspace.focus_next_part, "F6")
        menu.addSeparator()
        for choices in (bar.filter_menu, bar.sort_menu, bar.group_menu):
            menu.addMenu(choices)
        add(menu, "Larger thumbnails", partial(self._resize_tiles, 1), "+", "=")
        add(menu, "Smaller thumbnails", partial(self._resize_tiles, -1), "-")

    def _fill_photo(self, menu: QMenu) -> None:
        stage, photos, state = self._workspace.stage, self._commands.photos, self._state
        add(menu, "Loupe", stage.look_closer, "E")
        self._why = add(menu, "Why is it suggested?", stage.explain, "W")
        similar = add(menu, "", lambda: stage.photos.find_similar(state.selection.value), "F")
        self._refining = [
            add(menu, "More like this", stage.photos.examples_bar.more_like_this, "M"),
            add(menu, "Not this", stage.photos.examples_bar.not_this, "N"),
        ]
        menu.addSeparator()
        add(menu, "Type keywords", self._workspace.type_keywords, "T", "Ctrl+K")
        self._counting = {
            similar: "Find similar to {}",
            add(menu, "", photos.copy_keywords, "Ctrl+C"): "Copy the keywords of {}",
            add(menu, "", photos.paste_keywords, "Ctrl+V"): "Paste keywords on {}",
        }
        menu.addSeparator()
        self._counting |= {
            add(menu, "", photos.reveal, "Ctrl+R"): "Show in the file manager",
            add(menu, "", photos.open_in_editor, "Ctrl+E"): "Open in the default program",
            add(menu, "", photos.copy_paths, "Ctrl+Shift+C"): "Copy the path of {}",
        }

    def _fill_keywords(self, menu: QMenu) -> None:
        keywords, library = self._commands.keywords, self._commands.library
        add(menu, "Review a keyword by name…", keywords.review, "Shift+R")
        self._accept_all = add(
            menu, "Accept all above a confidence…", self._workspace.accept_all, "Ctrl+Shift+Return"
        )
        menu.addSeparator()
        add(menu, "New keyword…", keywords.create)
        add(menu, "Look-alike spellings…", keywords.show_look_alikes)
        menu.addSeparator()
        add(menu, "Import a keyword list…", library.import_keyword_list)
        add(menu, "Export the keyword list…", library.export_keyword_list)

    def _fill_help(self, menu: QMenu) -> None:
        add(menu, "Keys", lambda: KeysDialog(self._workspace).open(), "?", "F1")
        add(menu, "Show the log", lambda: outside.reveal(data_folder() / "phototagger.log"))
        add(menu, "About phototagger", self._show_about).setMenuRole(QAction.MenuRole.AboutRole)

    def _add_suggestion_keys(self) -> None:
        panel = self._workspace.inspector.suggestions
        for slot in range(len(panel.rows)):
            for keys, accept in ((f"Alt+{slot + 1}", True), (f"Alt+Shift+{slot + 1}", False)):
                QShortcut(QKeySequence(keys), panel).activated.connect(partial(panel.decide, slot, accept))

    def _select_all(self) -> None:
        if (view := self._workspace.stage.view) and view.isVisible():
            view.select_all()
            view.setFocus()

    def _resize_tiles(self, way: int) -> None:
        self._state.resize_tiles(self._state.tile_size.value + 3 * way * TILE_SIZES.step)

    def _show_about(self) -> None:
        dialog = Dialog(self._workspace, f"phototagger {version('phototagger')}", 420)
        dialog.arrange(label(ABOUT, "dim", wrap=True), closer="Close")
        dialog.open()

    def _show_history(self) -> None:
        """Undo stays enabled: the status may lag behind an edit that was only just made."""
        if status := self._session.status.value:
            for action, verb, step in ((self._undo, "Undo", status.undo), (self._redo, "Redo", status.redo)):
                action.setText(words.literal(f"{verb}: {step[:LONGEST_STEP]}" if step else verb))
            self._forget.setText(f"Forget {words.counted(status.offline, 'offline photo')}")
            self._forget.setEnabled(bool(status.offline))

    def _show_selection(self) -> None:
        count, page = len(self._state.selection.value), self._state.page.value
        for action, text in self._counting.items():
            action.setText(text.format(words.counted(count, "photo") if count > 1 else "this photo"))
            action.setEnabled(bool(count))
        for action in self._refining:
            action.setVisible(page is Page.PHOTOS and self._state.examples.value is not None)
        self._why.setVisible(page in (Page.REVIEW, Page.AUDIT))
        self._accept_all.setEnabled(page is Page.PHOTOS)
