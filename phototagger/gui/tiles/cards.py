"""The photos and thumbnails of one view, read by workers and kept while they are near the screen."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QPixmap

from phototagger import Changes, Library, Photo, UnreadableFile
from phototagger.gui.session.session import Session
from phototagger.gui.session.workers import Lane

BATCH = 8
BATCHES = 2
SPARE_PIXELS = 12_000_000  # kept beyond what is wanted, for scrolling back

Box = tuple[int, int]


class Card(NamedTuple):
    photo: Photo
    picture: QPixmap | None
    """None if the photo can't be decoded."""
    box: Box


class Cards(QObject):
    arrived = Signal(object)
    """The ids of the photos."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._workers = session.workers
        self._cards: OrderedDict[int, Card] = OrderedDict()
        self._outdated: set[int] = set()
        self._reading: set[int] = set()
        self._batches = 0
        self._wanted: Sequence[int] = ()
        self._box = 1, 1
        session.changed.connect(self._outdate)

    def get(self, photo: int) -> Card | None:
        return self._cards.get(photo)

    def want(self, ids: Sequence[int], box: Box) -> None:
        """The most urgent first. What was wanted before and has not been started is dropped."""
        self._wanted, self._box = ids, box
        for photo in ids:
            if photo in self._cards:
                self._cards.move_to_end(photo)
        self._read_more()

    def _outdate(self, changes: Changes) -> None:
        self._outdated |= changes.photos & {*self._cards, *self._reading}
        self._read_more()

    def _lacks(self, photo: int) -> bool:
        card = self._cards.get(photo)
        return photo not in self._reading and (not card or card.box != self._box or photo in self._outdated)

    def _read_more(self) -> None:
        while self._batches < BATCHES and (
            batch := [*dict.fromkeys(filter(self._lacks, self._wanted))][:BATCH]
        ):
            self._read(batch, self._box)

    def _read(self, batch: list[int], box: Box) -> None:
        held = {
            photo: card.photo.pixels
            for photo in batch
            if (card := self._cards.get(photo)) and card.picture and card.box == box
        }

        def release() -> None:
            self._batches -= 1
            self._reading.difference_update(batch)

        def take(found: list[tuple[Photo, QImage | None]]) -> None:
            release()
            for photo, image in found:
                if image:
                    self._cards[photo.id] = Card(photo, QPixmap.fromImage(image), box)
                elif photo.id not in held or held[photo.id] != photo.pixels:
                    self._cards[photo.id] = Card(photo, None, box)
                elif photo.id in self._cards:
                    self._cards[photo.id] = self._cards[photo.id]._replace(photo=photo)
            while len(self._cards) > len(self._wanted) + BATCH * BATCHES + SPARE_PIXELS // (box[0] * box[1]):
                self._outdated.discard(self._cards.popitem(last=False)[0])
            self.arrived.emit(batch)
            self._read_more()

        def fail(error: BaseException) -> None:
            release()
            self._workers.report(error)

        self._batches += 1
        self._reading.update(batch)
        self._outdated.difference_update(batch)
        self._workers.submit(
            Lane.PICTURE, lambda library: _read(library, batch, box, held), take, fail, owner=self
        )


def to_qt(image: Image.Image) -> QImage:
    """In the format that Qt paints without converting."""
    data = image.tobytes("raw", "RGB")
    borrowed = QImage(data, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


def fitted(image: Image.Image, box: Box) -> QImage:
    scale = min(box[0] / image.width, box[1] / image.height)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return to_qt(image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2))


def _read(
    library: Library, ids: list[int], box: Box, held: Mapping[int, int | None]
) -> list[tuple[Photo, QImage | None]]:
    def picture(photo: Photo) -> QImage | None:
        try:
            return None if held.get(photo.id) == photo.pixels else fitted(library.thumbnail(photo), box)
        except UnreadableFile:
            return None

    return [(photo, picture(photo)) for photo in library.photos_by_id(ids)]
