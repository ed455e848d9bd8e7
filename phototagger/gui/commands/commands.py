"""All the commands, for handing to the parts of the window that offer them."""

from PySide6.QtWidgets import QWidget

from phototagger.gui.commands.folders import FolderCommands
from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.commands.library import LibraryCommands
from phototagger.gui.commands.photos import PhotoCommands
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.view_state import ViewState


class Commands:
    def __init__(self, window: QWidget, session: Session, state: ViewState, upkeep: Upkeep) -> None:
        self.folders = FolderCommands(window, session, upkeep)
        self.keywords = KeywordCommands(window, session, state)
        self.photos = PhotoCommands(window, session, state, self.keywords)
        self.library = LibraryCommands(window, session, state)
