"""What back ends learn from: frozen arrays with a row for each photo and a column for each tag."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TYPE_CHECKING

from phototagger.plugin_api.base import Bools, Floats, Ints
from phototagger.plugin_api.extractor import Aspect

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Origin(IntEnum):
    """How a photo came by a tag."""

    FILE = 1
    TYPED = 2
    ACCEPTED = 3
    CONFIRMED = 4
    """The model doubted the tag, and the user kept it."""
    IN_PASSING = 5
    """Typed, but on a photo whose keywording has only begun. The host works this out; it isn't stored."""


@dataclass(frozen=True)
class Block:
    """One extractor's rows. They may be mapped from disk: read them in slices, and never write to them."""

    rows: Floats
    """(photos, dimensions); meaningless where not `present`."""
    present: Bools
    aspect: Aspect = "look"
    sections: tuple[int, ...] = ()

    def take(self, rows: Ints | slice) -> Block:
        return replace(self, rows=self.rows[rows], present=self.present[rows])


@dataclass(frozen=True)
class Photos:
    """Some photos, with all that is known of each."""

    ids: Ints
    """Each photo's row in any snapshot of its library, or -1 for a picture from outside."""
    blocks: Mapping[str, Block]
    tags: csr_array
    """(photos, tags) holding the `Origin`. Parents are filled in."""
    rejections: csr_array
    """(photos, tags) holding 1. Any pair in neither matrix is unknown, which is not "no"."""
    shoot: Ints
    """A number shared by the photos of one folder that no long gap in time separates; -1 for none."""
    folder: Ints
    """A number shared by the photos of one folder; -1 for none."""
    time: Floats
    """The camera's clock in seconds; NaN if unknown."""
    position: Floats
    """(photos, 2) latitude and longitude in degrees; NaN if unknown."""

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints | slice) -> Photos:
        return Photos(
            self.ids[rows],
            {name: block.take(rows) for name, block in self.blocks.items()},
            self.tags[rows],
            self.rejections[rows],
            self.shoot[rows],
            self.folder[rows],
            self.time[rows],
            self.position[rows],
        )


@dataclass(frozen=True)
class Snapshot:
    """A whole library at one moment.

    A photo keeps its row and a tag its column for good, so a later snapshot only appends. Rows that
    hold no photo are absent from every block, and columns that hold no tag are empty.
    """

    photos: Photos
    parents: Ints
    """Each tag's parent column, or -1."""
    names: Mapping[str, Block]
    """For blocks that know text: a row for each tag, its name in that block's space."""
    seed: int = 0
