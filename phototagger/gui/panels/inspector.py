"""The right of the window: all about the selection."""

from PySide6.QtWidgets import QWidget

from phototagger.gui.commands.keywords import KeywordCommands
from phototagger.gui.panels.details_panel import DetailsPanel
from phototagger.gui.panels.suggestions_panel import SuggestionsPanel
from phototagger.gui.panels.tags_panel import TagsPanel
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.widgets.basics import STRETCH, column, grow
from phototagger.gui.widgets.section import Section

SUGGESTIONS_HEIGHT = 248  # room for all nine, so that nothing jumps as they come and go


class Inspector(QWidget):
    def __init__(self, session: Session, state: ViewState, keywords: KeywordCommands) -> None:
        super().__init__()
        self.tags, self.suggestions = TagsPanel(session, state, keywords), SuggestionsPanel(session, state)
        self.details = DetailsPanel(session, state)
        self.suggestions.setFixedHeight(SUGGESTIONS_HEIGHT)
        self.sections = [
            Section("Keywords on the selection", self.tags),
            Section("Suggested", self.suggestions),
            Section("Photo", self.details),
        ]
        self.setLayout(column(grow(self.sections[0]), *self.sections[1:], STRETCH, gap=0))
        self.setMinimumWidth(240)
