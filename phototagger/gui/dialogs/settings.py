"""The library's settings."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QScrollArea, QTabWidget, QWidget

from phototagger import BadInput, Folder
from phototagger.gui import words
from phototagger.gui.commands.folders import FolderCommands
from phototagger.gui.dialogs import write
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.dialogs.learning_settings import Installed, LearningSettings, installed
from phototagger.gui.panels.model_card import ModelCard
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.widgets.basics import STRETCH, button, column, frame, label, row
from phototagger.gui.widgets.table import Column, Table
from phototagger.plugin_api import data_folder
from phototagger.registry import Provided

SIDECARS = {
    "auto": "IMG.xmp for camera RAW, otherwise IMG.jpg.xmp",
    "short": "IMG.xmp, as Lightroom and Capture One name them",
    "long": "IMG.jpg.xmp, as darktable and digiKam name them",
}
MARGINS = 0, 14, 0, 0


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, upkeep: Upkeep, folders: FolderCommands) -> None:
        super().__init__(parent, "Settings", 760, 580)
        self._session = session
        self.learning: LearningSettings | None = None
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName("Back ends")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Kinds of setting")
        self.tabs.addTab(self._general(upkeep), "General")
        self.tabs.addTab(self._folders(folders), "Folders")
        self.tabs.addTab(self._scroller, "Back ends")
        self.tabs.addTab(self._plugins(), "Plugins")
        self.main_button("Save", self._save)
        self.arrange(self.tabs)
        self._reading = session.query(self, self._show_installed, self.fail)
        self._reading.ask(installed)
        session.folders.watch(self._show_folders)

    def _general(self, upkeep: Upkeep) -> QWidget:
        settings = self._session.settings.value
        self.switches = {
            "starter_vocabulary": QCheckBox(
                "Also suggest keywords from the starter vocabulary (needs the model)"
            ),
            "embed": QCheckBox(write.EMBED),
            "auto_write": QCheckBox("Write by itself after every change"),
        }
        for name, box in self.switches.items():
            box.setChecked(getattr(settings, name))
        self.sidecars = QComboBox()
        self.sidecars.setAccessibleName("Names of new sidecars")
        for style, text in SIDECARS.items():
            self.sidecars.addItem(text, style)
        self.sidecars.setCurrentIndex(self.sidecars.findData(settings.sidecar_style))
        starter, *writing = self.switches.values()
        naming = row(label("Name new sidecars"), self.sidecars, STRETCH)
        model = ModelCard(self._session, upkeep)
        parts = model, starter, 14, label("Writing keywords to files", "strong"), naming, *writing, STRETCH
        return frame(column(*parts, margins=MARGINS, gap=12))

    def _folders(self, commands: FolderCommands) -> QWidget:
        self.folders = table = Table[Folder](
            "Folders in the library",
            Column("Folder", lambda each: words.path(each.path)),
            Column("Photos", lambda each: f"{each.photos:,}", 90, lambda each: each.photos),
            Column("Offline", lambda each: f"{each.offline:,}", 90, lambda each: each.offline),
        )
        table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._folder_buttons = [
            button("It has moved…", lambda: commands.relocate(table.chosen()[0].path, self)),
            button("Forget its offline photos", lambda: commands.forget_missing(table.chosen()[0].path)),
            button("Remove from the library", lambda: commands.remove(table.chosen()[0].path)),
        ]
        table.selectionModel().selectionChanged.connect(self._enable_folder_buttons)
        buttons = row(button("Add…", lambda: commands.add(self)), STRETCH, *self._folder_buttons)
        note = label("None of this touches the disk, and Undo takes it back.", "small")
        return frame(column(table, buttons, note, margins=MARGINS))

    def _plugins(self) -> QWidget:
        self.plugins = Table[Provided](
            "Plugins",
            Column("Name", lambda each: each.name, 110),
            Column("Kind", lambda each: each.kind, 90),
            Column("State", lambda each: "Failed" if each.failure else "OK", 64),
            Column("What it does", lambda each: each.description),
        )
        self.failures = label("", "warning", wrap=True)
        where = label(
            f"To add a plugin, put its folder in {words.path(data_folder() / 'plugins')} and restart.",
            "small",
            wrap=True,
        )
        return frame(column(self.plugins, self.failures, where, margins=MARGINS))

    def _show_folders(self) -> None:
        self.folders.fill([each for each in self._session.folders.value or () if each.is_root])
        self.folders.select_first()
        self._enable_folder_buttons()

    def _enable_folder_buttons(self) -> None:
        for each in self._folder_buttons:
            each.setEnabled(bool(self.folders.chosen()))

    def _show_installed(self, found: Installed) -> None:
        self.learning = LearningSettings(found)
        self._scroller.setWidget(self.learning)
        self.plugins.fill(found.provided)
        self.failures.setText(words.path("\n".join(each.reason for each in found.failures)))
        self.failures.setVisible(bool(found.failures))

    def _save(self) -> None:
        session = self._session
        values: dict[str, object] = {name: box.isChecked() for name, box in self.switches.items()}
        try:
            values |= {"sidecar_style": self.sidecars.currentData()} | (
                self.learning.values() if self.learning else {}
            )
        except BadInput as error:
            self.fail(error)
            return
        changed = {
            name: value for name, value in values.items() if value != getattr(session.settings.value, name)
        }
        session.configure(changed, *self.outcome(session))
