"""One line of small photos, as examples."""

import numpy as np
from PySide6.QtCore import Qt

from phototagger.gui import theme
from phototagger.gui.session.session import Session
from phototagger.gui.session.view_state import NO_PHOTOS
from phototagger.gui.tiles.cards import Card
from phototagger.gui.tiles.layout import Cell, Layout, Rect
from phototagger.gui.tiles.painting import TilePainter
from phototagger.gui.tiles.tiles import Tiles
from phototagger.gui.tiles.view import TileView
from phototagger.plugin_api import Ints


class Strip(TileView):
    background = theme.PANEL

    def __init__(self, session: Session, name: str, height: int) -> None:
        super().__init__(session, name)
        self.setProperty("role", "panel")
        self.setFrameShape(TileView.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(height)
        self._crossed_from = 0

    def show_photos(self, ids: Ints, crossed: Ints = NO_PHOTOS) -> None:
        """As many as fit, and then those that are crossed out."""
        self.tiles, self._crossed_from = Tiles(np.concatenate([ids, crossed])), len(ids)
        self._lay_out()

    def _layout(self) -> Layout:
        width = round(self.height() * 1.35)
        columns = max(1, self.viewport().width() // width)
        return Layout(
            min(columns, len(self.tiles)), self.tiles.starts, Cell(columns, width, self.height(), 0)
        )

    def _room(self, cell: Rect) -> Rect:
        return cell.inset(2, 2)

    def _paint(self, pen: TilePainter, position: int, cell: Rect, card: Card | None) -> None:
        is_crossed = position >= self._crossed_from
        picture = pen.picture(self._room(cell), card, 0.45 if is_crossed else 1)
        if is_crossed:
            pen.disc(picture.x, picture.y, theme.REJECTED, "cross")
