"""The main window: it puts the parts together, remembers them, and closes cleanly."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from phototagger import Library
from phototagger.gui.commands.commands import Commands
from phototagger.gui.menu_bar import MenuBar
from phototagger.gui.pages.page import Deck
from phototagger.gui.pages.welcome import WelcomePage
from phototagger.gui.panels.banner import Banner
from phototagger.gui.panels.status_bar import StatusBar
from phototagger.gui.session.memory import Memory
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.view_state import Page, ViewState
from phototagger.gui.widgets.basics import column, frame, grow
from phototagger.gui.workspace import Workspace

FIRST_SIZE = QSize(1500, 950)
FRAME = QSize(2, 26)  # room for the title bar
HEAD_START_MS = 600  # the most that the first thumbnails get before all other work begins


class Window(QMainWindow):
    """Closing it ends all its work. The library is then the caller's to close."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.setWindowTitle("phototagger")
        self.setAcceptDrops(True)
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - FRAME))
        self.session = session = Session(library, self)
        self.state, self.upkeep = state, upkeep = ViewState(self), Upkeep(session)
        self._memory = Memory(library.directory)
        self._memory.keep_view(state)

        commands = Commands(self, session, state, upkeep)
        self.workspace = Workspace(session, state, upkeep, commands)
        self.welcome = WelcomePage(session, upkeep, commands.folders.add)
        self.errors = Banner("error")
        self.status = StatusBar(session, commands.library.write, commands.library.show_problems)
        self._deck = Deck(self.workspace, self.welcome)
        layout = column(self.errors, grow(self._deck), self.status, gap=0)
        self.setCentralWidget(frame(layout))
        self.setMenuBar(MenuBar(session, state, upkeep, commands, self.workspace))
        self._memory.keep_bytes("geometry", self.saveGeometry, self.restoreGeometry)
        self.workspace.remember(self._memory)
        self.workspace.setFocus()

        session.workers.failed.connect(self.errors.tell_error)
        session.folders.changed.connect(self._welcome_if_empty)
        self._head_start = QTimer(self, singleShot=True)
        self._head_start.timeout.connect(session.start)
        self._head_start.start(HEAD_START_MS)
        self.workspace.stage.photos.grid.cards.arrived.connect(self._start_once_filled)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        for path in _dropped(event.mimeData()):
            self.upkeep.add_folder(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._memory.save()
        self.hide()  # at once, whatever the workers still have to finish
        self._head_start.stop()
        self.session.close()
        self.upkeep.stop()

    def _welcome_if_empty(self) -> None:
        page = self.workspace if self.session.folders.value else self.welcome
        if page is not self._deck.currentWidget():
            self.state.turn_to(Page.PHOTOS)
            self._deck.turn_to(page)
        if page is self.welcome and self._head_start.isActive():
            self._head_start.start(0)

    def _start_once_filled(self) -> None:
        if self._head_start.isActive() and self.workspace.stage.photos.grid.is_filled():
            self._head_start.start(30)  # time to paint them


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
