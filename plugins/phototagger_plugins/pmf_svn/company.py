"""The company that tags keep: what the tags that a photo has say about those that it lacks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Floats, Ints, Photos, top_k
from phototagger_plugins.pmf_svn.sparse import ones, row_sizes, rows_of

TELLERS = 1280  # the commonest tags, from which the others are predicted
RIDGE = 10.0


@dataclass(frozen=True)
class Company:
    labels: csr_array
    """(ids, tags), as of the last update."""
    tellers: Ints
    precision: Floats
    """(tellers, tellers): the inverse of their regularised counts together."""

    @classmethod
    def fit(cls, photos: Photos) -> Self:
        labels = ones(photos.tags)
        uses = labels.sum(axis=0)
        tellers = top_k(uses, TELLERS)
        tellers = tellers[uses[tellers] > 0]
        counts = (labels[:, tellers].T @ labels[:, tellers]).toarray()
        return cls(labels, tellers, np.linalg.inv(counts + RIDGE * np.eye(len(tellers), dtype=np.float32)))

    def updated(self, photos: Photos) -> Self:
        return replace(self, labels=ones(photos.tags))

    @cached_property
    def uses(self) -> Floats:
        uses: Floats = self.labels.sum(axis=0)
        return uses

    def regression(self, photos: Photos, tags: Ints) -> Floats:
        """(photos, tags): each tag's ridge regression on the photo's other tags (EASE; Steck, 2019)."""
        scores = np.zeros((len(photos), len(tags)), np.float32)
        if not (rows := np.flatnonzero(row_sizes(photos.tags))).size:
            return scores
        held = ones(photos.tags[rows], self.labels.shape[1])[:, self.tellers]
        _, telling, places = np.intersect1d(tags, self.tellers, return_indices=True)
        slopes = self.precision[:, places] / np.diag(self.precision)[places]
        scores[np.ix_(rows, telling)] = held[:, places].toarray() - held @ slopes
        if (others := np.setdiff1d(np.arange(len(tags)), telling)).size:
            counts = self._together[tags[others]][:, self.tellers]
            scores[np.ix_(rows, others)] = (counts @ (held @ self.precision).T).T
        # An audit asks about a tag that the photo had in training. Take out what the photo itself taught.
        taught = rows_of(self.labels, photos.ids[rows])[:, tags] > ones(photos.tags[rows])[:, tags]
        if (pairs := taught.tocoo()).nnz:
            leverage = held[pairs.row].multiply(held[pairs.row] @ self.precision).sum(axis=1)
            scores[rows[pairs.row], pairs.col] -= leverage
        return scores

    @cached_property
    def _together(self) -> csr_array:
        """(tags, tags): the photos that have both."""
        return csr_array(self.labels.T @ self.labels)

    @cached_property
    def tagged(self) -> int:
        return max(1, int(np.count_nonzero(row_sizes(self.labels))))
