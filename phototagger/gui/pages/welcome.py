"""The first thing that a new user sees."""

from PySide6.QtCore import QSize, Qt

from phototagger.gui import theme
from phototagger.gui.pages.page import PageWidget
from phototagger.gui.panels.model_card import ModelCard
from phototagger.gui.session.session import Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.widgets.basics import STRETCH, Act, button, column, frame, label, row

WIDTH = 520


class WelcomePage(PageWidget):
    def __init__(self, session: Session, upkeep: Upkeep, choose_folder: Act) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(theme.app_icon().pixmap(QSize(96, 96), self.devicePixelRatioF()))
        texts = [
            label("Your keywords, suggested", "hero"),
            label(
                "phototagger learns the keywords that you already use, and finds the photos that lack them. "
                "It only reads your folders, until you ask it to write.",
                "dim",
                wrap=True,
            ),
        ]
        drop = label("or drop a folder on this window", "small")
        for each in (logo, *texts, drop):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose a folder of photos…", choose_folder, "primary")
        sample = button("Try the sample photos", upkeep.add_sample)
        buttons = row(STRETCH, choose, sample, STRETCH)
        middle = frame(column(logo, *texts, 14, buttons, drop, 26, ModelCard(session, upkeep), gap=10))
        middle.setFixedWidth(WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH))
        self.setFocusProxy(choose)
