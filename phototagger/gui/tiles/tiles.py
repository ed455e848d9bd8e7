"""What a view of tiles lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from phototagger import Match, Suggestion
from phototagger.gui.session.view_state import NO_PHOTOS
from phototagger.plugin_api import Ints


@dataclass(frozen=True, eq=False)
class Tiles:
    ids: Ints = field(default_factory=NO_PHOTOS.copy)
    starts: Ints = field(default_factory=NO_PHOTOS.copy)
    """The first tile of each titled group."""
    titles: Sequence[str] = ()
    bursts: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """For a photo's id, the others that its tile stands for."""
    copies: bool = False
    """The photos look the same, so their captions must tell them apart."""

    @classmethod
    def of(cls, results: Sequence[Match] | Sequence[Suggestion]) -> Self:
        bursts = {each.photo.id: [photo.id for photo in each.burst] for each in results if each.burst}
        return cls(np.array([each.photo.id for each in results], np.int64), bursts=bursts)

    def __len__(self) -> int:
        return len(self.ids)

    def same_as(self, other: Self) -> bool:
        return np.array_equal(self.ids, other.ids) and (self.titles, self.bursts) == (
            other.titles,
            other.bursts,
        )

    def position_of(self, photo: int) -> int | None:
        found = np.flatnonzero(self.ids == photo)
        return int(found[0]) if len(found) else None

    def covered_by(self, positions: Ints | Sequence[int]) -> Ints:
        """The photos of these tiles, with their bursts."""
        ids = self.ids[np.asarray(positions, np.intp)]
        if not self.bursts:
            return ids
        return np.array(
            [each for photo in ids.tolist() for each in (photo, *self.bursts.get(photo, ()))], np.int64
        )
