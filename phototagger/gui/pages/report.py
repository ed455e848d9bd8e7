"""The report card: how often suggestions are right on the user's own photos."""

from phototagger import Cancelled, Evaluation, PhototaggerError
from phototagger.gui import words
from phototagger.gui.pages.chart import PrecisionChart
from phototagger.gui.pages.page import Deck, PageWidget
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.view_state import ViewState
from phototagger.gui.session.workers import Lane
from phototagger.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    frame,
    grow,
    label,
    row,
)
from phototagger.gui.widgets.empty_state import EmptyState
from phototagger.gui.widgets.table import Column, Table
from phototagger.learning.report_card import KeywordScore

TRUSTY = 0.9
EVIDENCE = 10  # suggestions, before a precision is believed
FEW_EXAMPLES = 20
NOTE = (
    "A suggestion counts as right only if the photo has that keyword, so photos that are only partly "
    "keyworded make these figures lower than the truth. Double-click a keyword to review it."
)


class ReportPage(PageWidget):
    def __init__(self, session: Session, state: ViewState) -> None:
        super().__init__()
        self._session = session
        self.empty, self.chart, self.summary = EmptyState(), PrecisionChart(), ElidedLabel("small")
        self.table = Table[KeywordScore](
            "Scores by keyword",
            Column("Keyword", lambda score: words.keyword(score.tag)),
            Column("Examples", lambda score: f"{score.examples:,}", 78, lambda score: score.examples),
            Column(
                "Precision", lambda score: _share(score.precision), 78, lambda score: score.precision or 0
            ),
            Column("Recall", lambda score: _share(score.recall), 62, lambda score: score.recall or 0),
            Column("Advice", _advice, 160),
        )
        self.table.activated.connect(lambda index: state.review(self.table.items[index.row()].tag))
        heading = column(label("Report card", "title"), self.summary, gap=0)
        header = frame(
            row(heading, STRETCH, button("Measure again", self.reload), margins=(14, 6, 12, 6)), "bar"
        )
        card = frame(column(self.chart, margins=(10, 12, 6, 8)), "card")
        card.setMaximumHeight(420)
        left = column(grow(card), label(NOTE, "small", wrap=True), STRETCH, gap=12)
        body = row(grow(left, 4), grow(self.table, 5), margins=(14, 14, 14, 14), gap=14)
        self._results = frame(column(header, grow(body), gap=0))
        self._results.setFocusProxy(self.table)
        self._deck = Deck(self.empty, self._results)
        self.setLayout(column(self._deck))
        self.setFocusProxy(self._deck)

    def reload(self) -> None:
        self._deck.turn_to(self.empty)
        self.empty.tell(
            "chart",
            "Measuring…",
            "Some of your keyworded photos are set aside, to see how well the rest predict them.",
        )
        self._session.jobs.start(
            Lane.CHORE,
            lambda library, job: library.evaluate(progress=job.report, cancel=job.cancel),
            self._show,
            self._failed,
        )

    def _show(self, card: Evaluation) -> None:
        self.summary.setText(
            f"On {words.counted(card.photos, 'photo')}{' from shoots' if card.held_out == 'shoots' else ''} "
            f"that it had not seen, {_share(card.precision)} of the suggestions were right, "
            f"and they covered {_share(card.recall)} of your keywords."
        )
        self.chart.show_curve(card.curve)
        self.table.fill(card.keywords)
        self._deck.turn_to(self._results)

    def _failed(self, error: BaseException) -> None:
        title = "Measuring was cancelled" if isinstance(error, Cancelled) else "There is no report card yet"
        self.empty.tell(
            "chart",
            title,
            "" if isinstance(error, Cancelled) else str(error),
            Offer("Measure again", self.reload),
        )
        if not isinstance(error, PhototaggerError):
            self._session.workers.report(error)


def _share(value: float | None) -> str:
    return "–" if value is None else f"{value:.0%}"


def _advice(score: KeywordScore) -> str:
    if score.suggested >= EVIDENCE and (score.precision or 0) >= TRUSTY:
        return "Accept in bulk"
    return "Needs more examples" if score.examples < FEW_EXAMPLES else "Review by the page"
