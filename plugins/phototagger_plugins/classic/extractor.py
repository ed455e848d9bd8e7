"""The 634 hand-made dimensions of the LRML paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from phototagger.plugin_api import Extractor, Floats

SIDE = 120  # divides into the 5x5 grid and the 8x8 wavelet bands


@dataclass(frozen=True)
class Classic(Extractor):
    """Colour histogram, colour correlogram, edge directions, wavelet texture and colour moments."""

    sections = (64, 144, 73, 128, 225)
    dimensions = sum(sections)

    @property
    def version(self) -> str:
        return "1"

    def extract(self, images: Sequence[Image.Image]) -> Floats:
        from phototagger_plugins.classic import colour, structure  # these bring in SciPy

        rows = np.empty((len(images), self.dimensions), np.float32)
        for row, image in zip(rows, images, strict=True):
            rgb = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BOX))
            lab, lab_bins, hsv_bins = colour.convert(rgb)
            row[:] = np.concatenate(
                [
                    colour.histogram(lab_bins),
                    colour.correlogram(hsv_bins),
                    structure.edge_directions(lab[0]),
                    structure.wavelet_texture(lab[0]),
                    colour.moments(lab),
                ]
            )
        return rows
