"""The cold start: how probable a tag is when only its name is known."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Floats, Ints, Snapshot, sample

# A logistic fit to the cosines of SigLIP 2, on a public set of tagged photos.
SLOPE, EVEN_ODDS = 70.0, 0.1
USUAL, HIGHEST_USUAL = 0.056, 0.08  # a name's mean cosine over a mixed library
IMAGINED = 20  # photos of a mixed library, which steady the mean of a small one
NAME_BIAS, PHOTO_BIAS = 0.55, 0.9  # how much to discount a name, or a photo, that matches everything
OBJECTION = 0.07  # off the cosine of a photo that is just like many rejected ones
SUREST = 0.85  # the user may mean something else by the word


class Naming:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._block = snapshot, min(snapshot.names, default="")
        nameless = np.zeros(len(snapshot.parents), bool)
        self.named = snapshot.names[self._block].present if self._block else nameless

    def confidence(self, rows: Ints | slice, tags: Ints) -> Floats:
        """(rows, tags), for tags that are `named`."""
        names, voices = self._snapshot.names[self._block].rows[tags], int(self.named.sum())
        others = PHOTO_BIAS * (self._all_names - names) / (voices + 4)
        usual = (names @ self._sample.sum(axis=0) + IMAGINED * USUAL) / (len(self._sample) + IMAGINED)
        others += self._objections(tags)
        cosines = self._snapshot.photos.blocks[self._block].rows[rows] @ (names - others).T
        cosines += others @ self._sample.mean(axis=0) - NAME_BIAS * np.minimum(usual, HIGHEST_USUAL)
        confidence: Floats = SUREST / (1 + np.exp(np.minimum(SLOPE * (EVEN_ODDS - cosines), 80)))
        return confidence

    def _objections(self, tags: Ints) -> Floats:
        """For each tag, the direction of the photos for which it was rejected."""
        pictures = self._snapshot.photos.blocks[self._block]
        objections = np.zeros((len(tags), pictures.rows.shape[1]), np.float32)
        rejected = self._rejections[tags]
        for place in np.flatnonzero(np.diff(rejected.indptr)):
            rows = rejected.indices[rejected.indptr[place] : rejected.indptr[place + 1]]
            if (rows := rows[pictures.present[rows]][-256:]).size:
                lean = pictures.rows[rows].mean(axis=0) - self._sample.mean(axis=0)
                objections[place] = OBJECTION * len(rows) / (len(rows) + 3) * lean / (lean @ lean + 0.03)
        return objections

    @cached_property
    def _rejections(self) -> csr_array:
        return self._snapshot.photos.rejections.T.tocsr()

    @cached_property
    def _all_names(self) -> Floats:
        total: Floats = self.named.astype(np.float32) @ self._snapshot.names[self._block].rows
        return total

    @cached_property
    def _sample(self) -> Floats:
        block = self._snapshot.photos.blocks[self._block]
        return block.rows[sample(block.present, 512)]
