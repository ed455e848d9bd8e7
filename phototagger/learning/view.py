"""A library as the learning code sees it: arrays indexed by photo id and by tag id."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from phototagger.catalog.mirror import REJECTED, State
from phototagger.learning.passing import typed_in_passing
from phototagger.learning.shoots import number_shoots
from phototagger.plugin_api import Block, Bools, Floats, Ints, Origin, Photos, Snapshot

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEARLY_ALL = 0.95


@dataclass(frozen=True)
class View:
    """Immutable. `Corpus.view` returns the same object until the library or its features change."""

    state: State
    blocks: Mapping[str, Block]
    """Every extractor in use, however far it has got. Rows of absent photos may hold anything finite."""
    names: Mapping[str, Block]
    versions: Mapping[str, str]
    """Of each block's extractor."""
    offerable: Bools
    """The tags that may be suggested: the user's own and, if switched on, the starter vocabulary."""

    @cached_property
    def usable(self) -> tuple[str, ...]:
        """The blocks to learn from: those that cover nearly all the photos that any block covers."""
        counts = {name: np.count_nonzero(block.present) for name, block in self.blocks.items()}
        most = max(counts.values(), default=0)
        return tuple(name for name, count in counts.items() if count and count >= NEARLY_ALL * most)

    @cached_property
    def photos(self) -> Photos:
        """The whole library, with every block. Machine-made tags are left out."""
        photos, decisions = self.state.photos, self.state.decisions
        counted = photos.alive[decisions.photo] & self.state.tags.learnable[decisions.tag]
        held, shoot = counted & (decisions.state > 0), number_shoots(photos)
        origin = decisions.state[held]
        passing = typed_in_passing(decisions.photo[held], decisions.tag[held], origin, shoot)
        tags = self._matrix(*self.state.with_parents(held, np.where(passing, Origin.IN_PASSING, origin)))
        refused = counted & (decisions.state == REJECTED)
        rejections = self._matrix(decisions.photo[refused], decisions.tag[refused], np.ones(refused.sum()))
        rejections = rejections > tags  # a child that the photo has outweighs a rejected parent
        return Photos(
            ids=np.arange(len(photos.alive)),
            blocks=self.blocks,
            tags=tags,
            rejections=rejections.astype(np.int8),
            shoot=shoot,
            folder=photos.folder,
            time=photos.time,
            position=photos.position,
        )

    def snapshot(self, blocks: Collection[str] | None = None) -> Snapshot:
        """With the named blocks, by default the usable ones."""
        chosen = self.usable if blocks is None else blocks
        photos = replace(self.photos, blocks={name: self.blocks[name] for name in chosen})
        names = {name: block for name, block in self.names.items() if name in chosen}
        return Snapshot(photos, self.state.tags.parent, names)

    def with_strangers(self, ids: Ints, count: int, rows: Mapping[str, Floats]) -> Photos:
        """These photos, followed by `count` pictures from outside the library, given by their features."""
        photos = self.photos.take(np.concatenate([ids, np.zeros(count, np.intp)]))  # row 0 holds no photo
        photos.ids[len(ids) :] = -1
        for name, features in rows.items():
            photos.blocks[name].rows[len(ids) :] = features
            photos.blocks[name].present[len(ids) :] = True
        return photos

    def changed_since(self, revision: int) -> tuple[Ints, Ints]:
        """The photo and tag of each pair decided, or undone, after that `state.revision`."""
        decisions = self.state.decisions
        newer = decisions.revision > revision
        return decisions.photo[newer], decisions.tag[newer]

    def _matrix(self, photo: Ints, tag: Ints, values: np.ndarray) -> csr_array:
        from scipy.sparse import csr_array

        shape = len(self.state.photos.alive), len(self.state.tags.parent)
        return csr_array((values.astype(np.int8), (photo, tag)), shape=shape)
