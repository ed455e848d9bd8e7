"""The company that tags keep: what the tags that a photo has say about those that it lacks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Floats, Ints, Photos, top_k
from phototagger_plugins.pmf_svn.sparse import ones, row_sizes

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

    def regression(self, own: csr_array, tags: Ints) -> Floats:
        """(photos, tags): each tag's ridge regression on the other tags (EASE; Steck, 2019)."""
        scores = np.zeros((own.shape[0], len(tags)), np.float32)
        rows = np.flatnonzero(row_sizes(own))
        held = own[rows][:, self.tellers]
        _, telling, places = np.intersect1d(tags, self.tellers, return_indices=True)
        slopes = self.precision[:, places] / np.diag(self.precision)[places]
        scores[np.ix_(rows, telling)] = held[:, places].toarray() - held @ slopes
        if (others := np.setdiff1d(np.arange(len(tags)), telling)).size and rows.size:
            counts = self._together[tags[others]][:, self.tellers]
            scores[np.ix_(rows, others)] = (counts @ (held @ self.precision).T).T
        return scores

    def evidence(self, own: csr_array, trained: csr_array, rows: Ints, tags: Ints) -> list[Floats]:
        """For each pair, how often the tag goes with the photo's `own` on photos other than itself."""
        pair, held = own[rows].nonzero()
        if not pair.size:
            return [np.zeros(len(rows), np.float32)] * 5
        counted, itself = trained[rows, tags][pair], trained[rows[pair], held]
        both = self._together[held, tags[pair]] - itself * counted
        uses, others = self.uses[tags[pair]] - counted, self.uses[held] - itself
        given = both / (others + 1)
        lift = np.log((both + 0.5) / (others * uses / self.tagged + 0.5))
        strongest, implied, weakest = np.zeros((3, len(rows)), np.float32)
        np.maximum.at(strongest, pair, given)
        np.maximum.at(implied, pair, both / (uses + 1))
        np.minimum.at(weakest, pair, lift)
        sizes = np.maximum(1, row_sizes(own)[rows])
        mean_given, mean_lift = (np.bincount(pair, values, len(rows)) / sizes for values in (given, lift))
        return [np.sqrt(strongest), np.sqrt(mean_given), np.sqrt(implied), mean_lift, weakest]

    @cached_property
    def _together(self) -> csr_array:
        """(tags, tags): the photos that have both."""
        together = csr_array(self.labels.T @ self.labels)
        together.sort_indices()
        return together

    @cached_property
    def tagged(self) -> int:
        return max(1, int(np.count_nonzero(row_sizes(self.labels))))
