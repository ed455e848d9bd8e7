"""The checks for extractors."""

import numpy as np
from PIL import Image

from phototagger.plugin_api import Extractor, Floats, TextExtractor
from phototagger.testing.checks import Checks, numbers, require, same, same_in_threads

BATCH_TOLERANCE = 0.2  # a quantised model takes its scales from the whole batch


def _pictures() -> list[Image.Image]:
    chance = np.random.default_rng(0)
    grids = [chance.integers(256, size=(side, side, 3), dtype=np.uint8) // side * 2 for side in (2, 3, 5, 9)]
    return [Image.fromarray(grid).resize((384, 256), Image.Resampling.BICUBIC) for grid in grids]


class ExtractorChecks(Checks):
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor

    def check_describes_itself(self) -> None:
        extractor = self._extractor
        require(isinstance(extractor.version, str) and extractor.version, "version must be some text.")
        require(
            isinstance(extractor.dimensions, int) and extractor.dimensions > 0, "dimensions must be above 0."
        )
        require(extractor.aspect in ("look", "subject"), "aspect must be “look” or “subject”.")
        require(sum(extractor.sections) in (0, extractor.dimensions), "sections must add up to dimensions.")

    def check_tells_pictures_apart(self) -> None:
        require(np.ptp(self._rows(_pictures()), axis=0).any(), "Different pictures got the same row.")

    def check_copes_with_odd_pictures(self) -> None:
        sizes = {(1, 1): "grey", (2000, 3): "red", (3, 700): "blue", (256, 256): "black", (300, 200): "white"}
        self._rows([Image.new("RGB", size, colour) for size, colour in sizes.items()])

    def check_is_repeatable(self) -> None:
        same(self._rows(_pictures()), self._rows(_pictures()), "The same pictures got other rows.")

    def check_treats_each_picture_alone(self) -> None:
        alone = np.concatenate([self._rows([picture]) for picture in _pictures()])
        same(alone, self._rows(_pictures()), "A row depends on the rest of its batch.", BATCH_TOLERANCE)

    def check_leaves_its_input_alone(self) -> None:
        self._rows(pictures := _pictures())
        require(pictures == _pictures(), "extract() changed the pictures, which other extractors share.")

    def check_works_in_threads(self) -> None:
        same_in_threads(lambda number: self._rows([_pictures()[number]]))

    def check_gives_unit_rows_for_any_text_it_takes(self) -> None:
        if isinstance(self._extractor, TextExtractor):
            texts = ["tern", "Möwe über dem Meer", "富士山", "a very long description " * 100, "?"]
            rows = numbers(
                self._extractor.extract_text(texts),
                (len(texts), self._extractor.dimensions),
                "extract_text()",
            )
            same(np.ones(len(texts)), np.linalg.norm(rows, axis=1), "Text rows must have length 1.")

    def _rows(self, pictures: list[Image.Image]) -> Floats:
        require(self._extractor.ready(), "It isn't ready: download its model first.")
        rows = numbers(
            self._extractor.extract(pictures), (len(pictures), self._extractor.dimensions), "extract()"
        )
        require(rows.dtype == np.float32, f"extract() must give float32, not {rows.dtype}.")
        return rows
