"""Giving keywords to the selection, and looking after the tree."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMenu, QWidget

from phototagger import Changes, Library, names
from phototagger.gui import words
from phototagger.gui.dialogs.asking import TextDialog
from phototagger.gui.dialogs.look_alikes import LookAlikesDialog
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.session.workers import OnFailure
from phototagger.gui.widgets import menus
from phototagger.gui.widgets.keyword_entry import KeywordEntry

RECENT = 5


class KeywordCommands:
    def __init__(self, window: QWidget, session: Session, state: ViewState) -> None:
        self._window, self._session, self._state = window, session, state
        self.recent: list[str] = []
        session.undone.connect(lambda _: state.forget_typed())

    def give(self, tags: Sequence[str], failed: OnFailure | None = None) -> None:
        ids = self._state.selection.value
        if not (tags and len(ids)):
            return
        what = f"“{tags[0]}”" if len(tags) == 1 else words.counted(len(tags), "keyword")

        def add(library: Library) -> Changes:
            with library.edit(f"Add {what} to {words.counted(len(ids), 'photo')}") as changes:
                for tag in tags:
                    library.add_tag(tag, library.photos_by_id(ids))
            return changes

        self.recent = list(dict.fromkeys([*tags, *self.recent]))[:RECENT]
        self._state.review_next = tags[0] if len(tags) == 1 else ""
        offer = Offer("Find more photos for it (R)", lambda: self._state.review(tags[0]))
        self._session.edit(add, failed=failed, offer=offer if len(tags) == 1 else None)

    def take(self, tag: str) -> None:
        ids = self._state.selection.value
        self._session.edit(lambda library: library.remove_tag(tag, library.photos_by_id(ids)))

    def review(self) -> None:
        about = "Any keyword, even one that no photo has yet."
        vocabulary = self._session.vocabulary
        self._keyword_dialog("Review a keyword", about, "Review").ask(
            lambda text: self._state.review(vocabulary.value.completed(text))
        )

    def create(self, parent: str = "") -> None:
        dialog = TextDialog(self._window, "New keyword", "Put | between levels, as in Birds|Tern.", "Create")
        dialog.ask_to_edit(
            self._session,
            lambda library, text: library.keywords.create(text),
            parent and parent + names.SEPARATOR,
        )
        dialog.box.end(False)

    def rename(self, tag: str) -> None:
        dialog = TextDialog(
            self._window, f"Rename “{words.keyword(tag)}”", f"This changes {self._photos(tag)}.", "Rename"
        )
        dialog.ask_to_edit(
            self._session,
            lambda library, text: library.keywords.rename(tag, text),
            names.leaf(tag),
            lambda text: self._moved(tag, names.parent(tag), text),
        )

    def move(self, tag: str) -> None:
        about = f"This changes {self._photos(tag)}. Leave the box empty to move it to the top level."
        complete = self._session.vocabulary.value.completed
        self._keyword_dialog(f"Move “{words.keyword(tag)}” under", about, "Move").ask_to_edit(
            self._session,
            lambda library, text: library.keywords.move(tag, complete(text)),
            then=lambda text: self._moved(tag, complete(text), names.leaf(tag)),
        )

    def move_under(self, tag: str, parent: str) -> None:
        self._session.edit(
            lambda library: library.keywords.move(tag, parent),
            lambda _: self._moved(tag, parent, names.leaf(tag)),
        )

    def merge(self, tag: str) -> None:
        about = f"Its {self._photos(tag)} will have the other keyword instead."
        complete = self._session.vocabulary.value.completed
        self._keyword_dialog(f"Merge “{words.keyword(tag)}” into", about, "Merge").ask_to_edit(
            self._session,
            lambda library, text: library.keywords.merge(tag, complete(text)),
            then=lambda text: self._moved(tag, complete(text)),
        )

    def edit_synonyms(self, tag: str) -> None:
        about = "Other words that find this keyword and stand for it when typed, with commas between."
        known = self._session.vocabulary.value.by_path.get(tag)
        TextDialog(self._window, f"Synonyms of “{words.keyword(tag)}”", about, "Save").ask_to_edit(
            self._session,
            lambda library, text: library.keywords.set_synonyms(tag, filter(names.tidy, text.split(","))),
            ", ".join(known.synonyms if known else ()),
        )

    def delete(self, tag: str) -> None:
        self._session.edit(
            lambda library: library.keywords.delete(tag), offer=Offer("Undo", self._session.undo)
        )

    def show_look_alikes(self) -> None:
        LookAlikesDialog(self._window, self._session).open()

    def fill(self, menu: QMenu, tag: str) -> None:
        if tag:
            menus.add(menu, f"Review “{names.leaf(tag)}”", lambda: self._state.review(tag))
            if count := len(self._state.selection.value):
                selected = words.counted(count, "selected photo")
                menus.add(menu, f"Add to {selected}", lambda: self.give([tag]))
                menus.add(menu, f"Remove from {selected}", lambda: self.take(tag))
            menu.addSeparator()
            menus.add(menu, "Rename…", lambda: self.rename(tag))
            menus.add(menu, "Move under…", lambda: self.move(tag))
            menus.add(menu, "Merge into…", lambda: self.merge(tag))
            menus.add(menu, "Synonyms…", lambda: self.edit_synonyms(tag))
            menus.add(menu, f"Delete from the library ({self._photos(tag)})", lambda: self.delete(tag))
            menu.addSeparator()
        menus.add(menu, "New keyword inside…" if tag else "New keyword…", lambda: self.create(tag))

    def _moved(self, tag: str, *levels: str) -> None:
        self.recent = [each for each in self.recent if tag not in names.lineage(each)]
        self._state.keyword_moved(tag, names.tidy(names.SEPARATOR.join(levels)))

    def _photos(self, tag: str) -> str:
        known = self._session.vocabulary.value.by_path.get(tag)
        return words.counted(known.photos if known else 0, "photo")

    def _keyword_dialog(self, title: str, about: str, verb: str) -> TextDialog:
        return TextDialog(self._window, title, about, verb, KeywordEntry("Keyword", self._session.vocabulary))
