"""A snapshot, with what the host works out from it once and uses in every query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting.context import Context, Grouping, groupings
from phototagger.learning.suggesting.hierarchy import Tree
from phototagger.learning.suggesting.naming import Naming
from phototagger.plugin_api import Bools, Ints, Photos, Snapshot, keyworded


@dataclass(frozen=True)
class Scene:
    snapshot: Snapshot
    scorable: Bools
    """The photos that are present in every block. The snapshot holds decisions on these alone."""
    tree: Tree
    groupings: list[Grouping]
    naming: Naming

    @classmethod
    def of(cls, snapshot: Snapshot, earlier: "Scene | None" = None) -> Self:
        """An `earlier` scene of the same photos saves work."""
        photos = snapshot.photos
        present = [block.present for block in photos.blocks.values()]
        scorable = np.logical_and.reduce(present) if present else np.zeros(len(photos), bool)
        same = earlier and np.array_equal(earlier.scorable, scorable)
        groups = earlier.groupings if earlier and same else groupings(photos, scorable)
        return cls(snapshot, scorable, Tree(snapshot.parents), groups, Naming(snapshot)).only(scorable)

    @property
    def photos(self) -> Photos:
        return self.snapshot.photos

    def changed(self, **fields: object) -> Self:
        """With other values for fields of the photos."""
        return replace(self, snapshot=replace(self.snapshot, photos=replace(self.photos, **fields)))  # type: ignore[arg-type]

    def only(self, chosen: Bools) -> Self:
        """As if nothing had been decided about the other photos."""
        tags, rejections = (_rows(pairs, chosen) for pairs in (self.photos.tags, self.photos.rejections))
        return self.changed(tags=tags, rejections=rejections)

    @cached_property
    def context(self) -> Context:
        return Context(self.photos, self.groupings)

    @cached_property
    def uses(self) -> Ints:
        return np.bincount(self.photos.tags.indices, minlength=len(self.snapshot.parents))

    @cached_property
    def keyworded(self) -> Bools:
        return keyworded(self.photos)

    @cached_property
    def leaves(self) -> csr_array:
        return self.tree.leaves(self.photos.tags)

    @cached_property
    def settled(self) -> csr_array:
        return self.tree.settled(self.photos.tags, self.photos.rejections)

    @cached_property
    def decisions(self) -> csr_array:
        """(photos, tags): the `Origin` of a tag, and -1 for a rejection."""
        return self.photos.tags - self.photos.rejections

    def decided(self, tag: int) -> tuple[Ints, Ints]:
        """The photos that have the tag, and those for which it was rejected."""
        column = self._decisions_by_tag[[tag]]
        return column.indices[column.data > 0], column.indices[column.data < 0]

    @cached_property
    def _decisions_by_tag(self) -> csr_array:
        return self.decisions.T.tocsr()


def _rows(pairs: csr_array, chosen: Bools) -> csr_array:
    sizes = np.diff(pairs.indptr)
    kept = np.repeat(chosen, sizes)
    starts = np.concatenate([[0], np.cumsum(sizes * chosen)]).astype(pairs.indptr.dtype)
    return csr_array((pairs.data[kept], pairs.indices[kept], starts), shape=pairs.shape)
