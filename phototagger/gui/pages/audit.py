"""Keywords that photos have and the model doubts, to keep or remove."""

from collections.abc import Callable

from phototagger import Changes, Library, Suggestion
from phototagger.gui.pages.deciding import DecidingPage
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.tiles.board import MOST, Board
from phototagger.gui.widgets.basics import STRETCH, Act, ElidedLabel, button, column, frame, label, row

HINT = "Click out the keywords that are wrong  ·  U: leave undecided  ·  E: look closer"
ABOUT = "These photos look unlike the others with their keyword. The figure is how likely it is to be right."


class AuditPage(DecidingPage):
    def __init__(self, session: Session, state: ViewState, show_look_alikes: Act) -> None:
        super().__init__(session, state, Board(session, "Doubtful keywords", names_tags=True), HINT)
        about = ElidedLabel("small")
        about.setText(ABOUT)
        heading = column(label("Doubtful keywords", "title"), about, gap=0)
        self.spellings_button = button("Look-alike spellings…", show_look_alikes)
        self._arrange(frame(row(heading, STRETCH, self.spellings_button, margins=(14, 6, 12, 6)), "bar"))
        session.changed.connect(self._library_changed)

    def reload(self) -> None:
        query, passed = self._state.filter.value.query, {(each.photo.id, each.tag) for each in self.passed}

        def find(library: Library) -> list[Suggestion]:
            found = library.doubtful(MOST + len(passed), query=query)
            return [each for each in found if (each.photo.id, each.tag) not in passed]

        self._ask(find)

    def _library_changed(self, changes: Changes) -> None:
        if changes.label and changes.tags and not self.waiting:
            self.outdate()

    def _decision(self, yes: list[Suggestion], no: list[Suggestion]) -> Callable[[Library], Changes]:
        def decide(library: Library) -> Changes:
            with library.edit(f"Audit: {len(yes):,} kept, {len(no):,} removed") as changes:
                for each in yes:
                    library.confirm(each.tag, each.photo)
                for each in no:
                    library.reject(each.tag, each.photo)
            return changes

        return decide

    def _commit_text(self, yes: int, no: int) -> str:
        parts = [f"{verb} {count:,}" for verb, count in (("keep", yes), ("remove", no)) if count]
        return ", ".join(parts).capitalize() or "Next page"

    def _explain_nothing(self) -> None:
        offer = Offer("Show the skipped ones again", self.start_over) if self.passed else None
        advice = (
            "A keyword is judged by the other photos that have it, so come back when you have added more."
        )
        self.empty.tell("check", "No keywords in doubt", advice, offer)
