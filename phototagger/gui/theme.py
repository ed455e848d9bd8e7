"""Colours, icons and the style sheet."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from phototagger_resources import FOLDER

# The greys are neutral, so that they lend no cast to the photos.
CANVAS = "#191919"
PANEL = "#232323"
RAISED = "#303030"
LINE = "#3a3a3a"
CHOSEN = "#454545"
TEXT = "#e4e4e4"
DIM = "#a0a0a0"
FAINT = "#6c6c6c"
ACCENT = "#62a8f5"
SUGGESTED = "#e9b65c"
ACCEPTED = "#52c48c"
REJECTED = "#f0736b"

ICONS = FOLDER / "icons"


def apply(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    application.setPalette(_palette())
    font = application.font()
    if QFontDatabase.hasFamily("Inter"):
        font.setFamily("Inter")
    font.setPixelSize(13)
    application.setFont(font)
    colours = {name: value for name, value in globals().items() if name.isupper()}
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(colours, ICONS=ICONS.as_posix()))
    application.setWindowIcon(app_icon())


def app_icon() -> QIcon:
    return QIcon(str(FOLDER / "phototagger.svg"))


@cache
def icon(name: str, colour: str = DIM) -> QIcon:
    made = QIcon()
    for size in (16, 32, 48):
        made.addPixmap(glyph(name, colour, size))
    return made


@cache
def glyph(name: str, colour: str, size: int, ratio: float = 1.0) -> QPixmap:
    """An icon drawn for one size and one screen."""
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.fill(Qt.GlobalColor.transparent)
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(DIM.encode(), colour.encode())
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def _palette() -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(PANEL))
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        CANVAS: (role.Base,),
        PANEL: (role.AlternateBase, role.ToolTipBase),
        CHOSEN: (role.Highlight,),
        ACCENT: (role.Link, role.Accent),
        FAINT: (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    return palette
