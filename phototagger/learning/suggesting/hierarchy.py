"""The keyword tree: a tag implies its parents, and a rejection covers its children."""

import numpy as np
from scipy.sparse import csr_array

from phototagger.learning.suggesting.scored import Scored
from phototagger.plugin_api import Ints

SURER = 0.2  # than its child, for a parent to be worth offering too


class Tree:
    def __init__(self, parents: Ints) -> None:
        self.parents = parents
        tags: Ints = np.arange(len(parents))
        above = tags
        rows, columns = [tags], [above]
        while (nested := parents[above] >= 0).any():
            tags, above = tags[nested], parents[above[nested]]
            rows.append(tags)
            columns.append(above)
        pairs = np.concatenate(rows), np.concatenate(columns)
        self.upwards = csr_array((np.ones(len(pairs[0]), bool), pairs), shape=(len(parents), len(parents)))
        """(tags, tags): each tag and its ancestors."""
        self.downwards = self.upwards.T.tocsr()
        self.depth = np.diff(self.upwards.indptr)

    def family(self, tag: int) -> Ints:
        """The tag and all below it."""
        below: Ints = self.downwards[[tag]].indices
        return below

    def with_ancestors(self, pairs: csr_array) -> csr_array:
        return pairs.astype(bool) @ self.upwards

    def leaves(self, tags: csr_array) -> csr_array:
        """Each photo's tags that no other tag of it implies."""
        pairs = tags.tocoo()
        nested = self.parents[pairs.col] >= 0
        above = pairs.row[nested], self.parents[pairs.col[nested]]
        return tags.astype(bool) > csr_array((np.ones(len(above[0]), bool), above), shape=tags.shape)

    def telling(self, found: Scored) -> Scored:
        """Less the parents that say little more than a child that is offered for the same photo."""
        nested = found.take(self.parents[found.tags] >= 0).best_first()
        implied = Scored(nested.photos, self.parents[nested.tags], nested.confidence)
        _, parent, child = np.intersect1d(found.keys(), implied.keys(), return_indices=True)
        kept = np.ones(len(found.tags), bool)
        kept[parent] = found.confidence[parent] > implied.confidence[child] + SURER
        return found.take(kept)

    def settled(self, tags: csr_array, rejections: csr_array) -> csr_array:
        """The pairs that are never offered. `tags` has its parents filled in."""
        return tags.astype(bool) + rejections.astype(bool) @ self.downwards
