"""The bars, panels and pages of a library that has photos, put together."""

from PySide6.QtWidgets import QApplication, QLineEdit, QSplitter, QWidget

from phototagger.gui.commands.commands import Commands
from phototagger.gui.pages.stage import Stage
from phototagger.gui.panels.advice import Advice
from phototagger.gui.panels.inspector import Inspector
from phototagger.gui.panels.scope_bar import ScopeBar
from phototagger.gui.panels.sidebar import Sidebar
from phototagger.gui.panels.top_bar import TopBar
from phototagger.gui.session.memory import Memory
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.view_state import Page, ViewState
from phototagger.gui.widgets.basics import column, frame, grow


class Workspace(QWidget):
    def __init__(self, session: Session, state: ViewState, upkeep: Upkeep, commands: Commands) -> None:
        super().__init__()
        self._session, self._state = session, state
        self.top_bar, self.advice = TopBar(state), Advice(session, upkeep)
        self.sidebar = Sidebar(session, state, commands.folders, commands.keywords)
        self.stage = Stage(session, state, upkeep, commands.keywords)
        self.inspector = Inspector(session, state, commands.keywords)
        self.accept_all = lambda: commands.photos.accept_all(self.stage.photos.grid.tiles)
        self.scope_bar = ScopeBar(state, commands.library.save_search, self.accept_all)
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        middle = column(self.advice, self.scope_bar, grow(self.stage), gap=0)
        for part in (self.sidebar, frame(middle), self.inspector):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([236, 760, 282])
        self.setLayout(column(self.top_bar, grow(self._splitter), gap=0))
        self.setFocusProxy(self.stage)

        self.top_bar.search.finished.connect(self.stage.setFocus)
        self.inspector.tags.entry.entered.connect(lambda: self.stage.setFocus())
        for outline in (self.sidebar.places, self.sidebar.keywords.tree, self.sidebar.queue):
            outline.picked.connect(lambda: self.stage.setFocus())
        state.page.watch(self._show_inspector)
        state.in_loupe.changed.connect(self._show_inspector)

    def remember(self, memory: Memory) -> None:
        memory.keep_bytes("columns", self._splitter.saveState, self._splitter.restoreState)
        memory.keep_bytes("sidebar", self.sidebar.splitter.saveState, self.sidebar.splitter.restoreState)
        for section in (*self.sidebar.sections, *self.inspector.sections):
            memory.keep(f"sections/{section.title}", section.header.isChecked, section.header.setChecked)
        memory.keep("top_photo", lambda: self.stage.photos.grid.bookmark().top, self.stage.photos.open_at)
        memory.keep_value("model_offered", self.advice.model_offered)

    def type_keywords(self) -> None:
        if not self.inspector.isVisible():
            self.stage.look_closer()
        if len(self._state.selection.value):
            self.inspector.sections[0].header.setChecked(True)
            self.inspector.tags.entry.setFocus()
            self.inspector.tags.entry.selectAll()
        else:
            self._session.say("Select some photos first.")

    def escape(self) -> None:
        if isinstance(QApplication.focusWidget(), QLineEdit):
            self.stage.setFocus()
        else:
            self.stage.go_back()

    def focus_next_part(self) -> None:
        sidebar = self.sidebar
        every: list[QWidget] = [
            self.stage,
            self.inspector.tags.list,
            sidebar.places,
            sidebar.keywords.tree,
            sidebar.queue,
        ]
        parts, focus = [part for part in every if part.isVisible()], QApplication.focusWidget()
        at = next((at for at, part in enumerate(parts) if focus and part.isAncestorOf(focus)), -1)
        parts[(at + 1) % len(parts)].setFocus()

    def _show_inspector(self) -> None:
        """A page of candidates needs the room more."""
        self.inspector.setVisible(self._state.page.value is Page.PHOTOS or self._state.in_loupe.value)
