"""The left of the window: where to look, the keywords, and what waits for review."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from phototagger.gui.commands.folders import FolderCommands
from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.panels.keyword_tree import KeywordBrowser
from phototagger.gui.panels.places import Places
from phototagger.gui.panels.queue import Queue
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.widgets.basics import STRETCH, column, grow, tool
from phototagger.gui.widgets.section import Section


class Sidebar(QWidget):
    def __init__(
        self, session: Session, state: ViewState, folders: FolderCommands, keywords: KeywordCommands
    ) -> None:
        super().__init__()
        self.places, self.queue = Places(session, state, folders), Queue(session, state)
        self.keywords = KeywordBrowser(session, state, keywords)
        self.sections = [
            Section(
                "Library", self.places, tool("Add a folder (Ctrl+O)", folders.add, "plus", role="compact")
            ),
            Section("Keywords", self.keywords, tool("New keyword", keywords.create, "plus", role="compact")),
            Section(
                "To review",
                self.queue,
                tool("Review a keyword by name (Shift+R)", keywords.review, "search", role="compact"),
            ),
        ]
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for section in self.sections:
            self.splitter.addWidget(section)
        self.splitter.setSizes([150, 230, 250])
        self.setLayout(column(grow(self.splitter), STRETCH, gap=0))
        self.setMinimumWidth(190)
