"""The pages, the search box, filters, order and thumbnail size."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from phototagger.gui import theme
from phototagger.gui.panels.search_box import SearchBox
from phototagger.gui.session.view_state import TILE_SIZES, Filter, Page, ViewState
from phototagger.gui.widgets import menus
from phototagger.gui.widgets.basics import STRETCH, grow, label, row, slider, tool

RATINGS = {f">={stars}": f"{'★' * stars}{' and up' * (stars < 5)}" for stars in range(1, 6)} | {
    "0": "Unrated"
}
FLAGS = {"untagged": "Without keywords", "unwritten": "Keywords not written yet", "offline": "Offline"}
SORTS = {"date": "By date", "name": "By name", "rating": "By rating"}
GROUPS = {"": "No groups", "shoots": "Shoots", "bursts": "Bursts", "duplicates": "Duplicates"}
PAGES = {
    Page.PHOTOS: ("photo", "G"),
    Page.REVIEW: ("review", "R"),
    Page.AUDIT: ("why", "A"),
    Page.REPORT: ("chart", "Shift+A"),
}


class TopBar(QFrame):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._state = state
        self.tabs = {
            page: tool(f"{page} ({key})", partial(state.turn_to, page), icon, page, "tab")
            for page, (icon, key) in PAGES.items()
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
        self.search = SearchBox(state)
        self.filter_menu = menus.refilled(self, "F&ilter", self._fill_filters)
        self.sort_menu = menus.refilled(self, "&Sort", self._fill_sorts)
        self.group_menu = menus.refilled(self, "Gro&up", self._fill_groups)
        self._sort, self._group = (
            _opener("Sort", "sort", self.sort_menu),
            _opener("Group", "burst", self.group_menu),
        )
        small = label()
        small.setPixmap(theme.glyph("photo", theme.FAINT, 14, self.devicePixelRatioF()))
        size = slider("Thumbnail size", state.tile_size, TILE_SIZES, 90)
        choices = _opener("Filter", "filter", self.filter_menu), self._sort, self._group
        self.setLayout(
            row(
                *self.tabs.values(),
                14,
                grow(self.search),
                STRETCH,
                *choices,
                10,
                small,
                size,
                margins=(8, 4, 14, 6),
                gap=4,
            )
        )
        state.page.watch(self._show)
        state.order.changed.connect(self._show)

    def _show(self) -> None:
        page, order = self._state.page.value, self._state.order.value
        self.tabs[page].setChecked(True)
        self._sort.setText(SORTS.get(order.sort, "Sort"))
        self._group.setText(GROUPS.get(order.groups, "") if order.groups else "Group")
        self._sort.setEnabled(page is Page.PHOTOS)
        self._group.setEnabled(page is Page.PHOTOS)

    def _fill_filters(self, menu: QMenu) -> None:
        state = self._state
        for field, choices in (("flag", FLAGS), ("rating", RATINGS)):
            for value, text in choices.items():
                chosen = getattr(state.filter.value, field) == value
                menus.add_choice(
                    menu, text, chosen, partial(state.narrow, **{field: "" if chosen else value})
                )
            menu.addSeparator()
        menus.add(menu, "Clear all filters", lambda: state.filter.set(Filter()))

    def _fill_sorts(self, menu: QMenu) -> None:
        order, put = self._state.order.value, self._state.order.set
        for sort, text in SORTS.items():
            chosen = replace(order, sort=sort, descending=sort == "rating", groups="")
            menus.add_choice(menu, text, order.sort == sort, partial(put, chosen))
        menu.addSeparator()
        menus.add_choice(
            menu,
            "Descending",
            order.descending,
            partial(put, replace(order, descending=not order.descending)),
        )

    def _fill_groups(self, menu: QMenu) -> None:
        for groups, text in GROUPS.items():
            menus.add_choice(
                menu, text, self._state.order.value.groups == groups, partial(self._group_by, groups)
            )

    def _group_by(self, groups: str) -> None:
        state = self._state
        state.order.set(replace(state.order.value, groups=groups, sort="date"))
        state.browse(replace(state.filter.value, description=""))
        state.turn_to(Page.PHOTOS)


def _opener(name: str, icon: str, menu: QMenu) -> QToolButton:
    made = tool(name, icon=icon, text=name)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made
