"""What a new user is told after a folder has been added."""

from phototagger import Library
from phototagger.gui.panels.banner import Banner
from phototagger.gui.session.session import Offer, Session
from phototagger.gui.session.upkeep import Upkeep
from phototagger.gui.session.value import Value
from phototagger.gui.session.workers import Lane
from phototagger.gui.words import megabytes

NO_KEYWORDS = (
    "These photos have no keywords in their files. If yours are in Lightroom, select the photos there and "
    "choose Metadata › Save Metadata to Files; they are then read by themselves. "
    "Or give a keyword to five photos here, or begin with a ready-made vocabulary."
)
MODEL = "The image model makes suggestions much better and lets you search by description."
STARTER = (
    "The starter vocabulary is on. Its keywords are suggested by the image model, which is not here yet."
)


class Advice(Banner):
    def __init__(self, session: Session, upkeep: Upkeep) -> None:
        super().__init__("advice")
        self._session, self._upkeep = session, upkeep
        self.model_offered = Value(self, False)
        upkeep.folder_added.connect(self._look)

    def _look(self) -> None:
        self._session.workers.submit(Lane.QUERY, _lacks_keywords, self._advise)

    def _advise(self, lacks_keywords: bool) -> None:
        if lacks_keywords:
            self.tell(NO_KEYWORDS, Offer("Use the starter vocabulary", self._use_starter))
        elif not self.model_offered.value:
            self._offer_model(MODEL)

    def _use_starter(self) -> None:
        self._session.configure({"starter_vocabulary": True}, lambda: self._offer_model(STARTER))

    def _offer_model(self, text: str) -> None:
        if (
            (learning := self._session.learning.value)
            and learning.model_to_get
            and not self._upkeep.download.value
        ):
            self.model_offered.set(True)
            self.tell(text, Offer(f"Download ({megabytes(learning.model_to_get)})", self._upkeep.get_model))


def _lacks_keywords(library: Library) -> bool:
    status = library.status()
    return bool(status.photos) and not status.tagged and not library.settings.starter_vocabulary
