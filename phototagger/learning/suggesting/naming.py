"""The cold start: how probable a tag is when only its name is known."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logsumexp

from phototagger.plugin_api import Floats, Ints, Snapshot, sample

# A logistic fit to the cosines of SigLIP 2, on a public set of tagged photos.
MATCH, LEAD, BASE = 36.0, 41.0, -3.0  # log-odds: for the cosine, and for its lead over the other names
SHARPNESS = 100.0  # of the contest between names
RIVALS, RIVALS_BEST = 300, 0.1  # names in it, and how well that many match a photo when they are imagined
USUAL, HIGHEST_USUAL = 0.056, 0.08  # a name's mean cosine over a mixed library
IMAGINED = 20  # photos of a mixed library, which steady the mean of a small one
NAME_BIAS, PHOTO_BIAS = 0.55, 0.9  # how much to discount a name, or a photo, that matches everything
OBJECTION = 0.14  # off the cosine of a photo that is just like many rejected ones
SUREST = 0.9  # the user may mean something else by the word


class Naming:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._block = snapshot, min(snapshot.names, default="")
        nameless = np.zeros(len(snapshot.parents), bool)
        self.named = snapshot.names[self._block].present if self._block else nameless

    def confidence(self, rows: Ints, tags: Ints) -> Floats:
        """(rows, tags), for tags that are `named`. A name that leads all others needs less of a match."""
        pictures, rivals = self.pictures[rows], sample(self.named, RIVALS)
        imagined = np.log(max(1 - len(rivals) / RIVALS, 1e-9)) + SHARPNESS * RIVALS_BEST
        best = np.logaddexp(logsumexp(SHARPNESS * self._cosines(pictures, rivals), axis=1), imagined)
        lead = np.minimum(self._cosines(pictures, tags) - best[:, None] / SHARPNESS, 0)
        odds = MATCH * self.match(pictures, tags) + LEAD * lead + BASE
        return np.asarray(SUREST * expit(odds), np.float32)

    def match(self, pictures: Floats, tags: Ints) -> Floats:
        """(pictures, tags): the cosine, less what matches everything and what was rejected."""
        names, voices = self._snapshot.names[self._block].rows[tags], int(self.named.sum())
        others = PHOTO_BIAS * (self._all_names - names) / (voices + 4) + self._objections(tags)
        matches: Floats = self._cosines(pictures, tags, others) + others @ self._sample.mean(axis=0)
        return matches

    @property
    def pictures(self) -> Floats:
        return self._snapshot.photos.blocks[self._block].rows

    def _cosines(self, pictures: Floats, tags: Ints, less: Floats | float = 0.0) -> Floats:
        names = self._snapshot.names[self._block].rows[tags]
        usual = (names @ self._sample.sum(axis=0) + IMAGINED * USUAL) / (len(self._sample) + IMAGINED)
        cosines: Floats = pictures @ (names - less).T - NAME_BIAS * np.minimum(usual, HIGHEST_USUAL)
        return cosines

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
