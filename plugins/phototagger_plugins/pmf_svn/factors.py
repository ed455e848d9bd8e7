"""The factor term U'V: fitted over each photo's neighbourhood, and extended to photos it never saw."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from phototagger.plugin_api import Floats, Ints, Photos, Tick, keyworded, slices
from phototagger_plugins.pmf_svn import neighbourhoods
from phototagger_plugins.pmf_svn.factorisation import Observations, factorise
from phototagger_plugins.pmf_svn.landmarks import Landmarks, Sight
from phototagger_plugins.pmf_svn.sparse import averaging, graph, ones, row_sizes, rows_of

NEIGHBOURS = 20
FOCUS = 4.0  # the power of its likeness that a neighbour weighs
RIDGE = 1.0
DOUBT = 0.15  # the weight of a tag that a keyworded photo lacks
SLIGHT_DOUBT = 0.005  # the same, for a photo that only review pages have touched


@dataclass(frozen=True)
class Factors:
    photos: Floats
    """V, for the photos in `ids`."""
    tags: Floats
    """U"""
    ids: Ints
    labels: csr_array
    """By id: the tags that V was fitted to."""
    voters: Floats
    """V, for the landmarks that serve as neighbours."""
    pull: float

    @classmethod
    def fit(
        cls,
        landmarks: Landmarks,
        photos: Photos,
        rank: int,
        pull: float,
        dissent: float,
        seed: int,
        tick: Tick,
    ) -> Self:
        labels = ones(photos.tags)
        ids = np.flatnonzero(row_sizes(labels)) if rank else np.zeros(0, int)
        voters = np.searchsorted(ids, landmarks.ids[: landmarks.voters if rank else 0])
        links = csr_array((len(ids), len(ids)), dtype=np.float32)
        if pull and len(voters):
            near = semantic_neighbours(landmarks, photos, ids, dissent, lambda share: tick(share / 2))
            links = csr_array((near.data, voters[near.indices], near.indptr), shape=links.shape)
        seen = _observations(photos, ids, labels.shape[1])
        own, tags = factorise(seen, links, rank, RIDGE, pull, seed, tick=lambda share: tick(0.5 + share / 2))
        return cls(own, tags, ids, labels, own[voters], pull)

    def of(self, photos: Photos, sight: Sight) -> Floats:
        """V for any photos. One without tags has no anchor, and takes the mean of its visual neighbours."""
        if not self.ids.size:
            return np.zeros((len(photos), 0), np.float32)
        own = self._among_neighbours(sight)
        labels = ones(photos.tags, self.labels.shape[1])
        tagged = row_sizes(labels) > 0
        same = tagged & (row_sizes(labels != rows_of(self.labels, photos.ids)) == 0)
        own[same] = self.photos[np.searchsorted(self.ids, photos.ids[same])]
        if (rows := np.flatnonzero(tagged & ~same)).size:
            seen = _observations(photos, rows, len(self.tags))
            own[rows] = seen.solve(own[rows], self.tags, RIDGE + self.pull, self.pull * own[rows], steps=6)
        return own

    def updated(self, landmarks: Landmarks, photos: Photos, tags: Ints) -> Self:
        """With U solved again for `tags`, while V stands. Photos that are new to V join by their looks."""
        factors = np.pad(self.tags, ((0, photos.tags.shape[1] - len(self.tags)), (0, 0)))
        if self.ids.size:
            decided = row_sizes(photos.tags[:, tags]) + row_sizes(photos.rejections[:, tags]) > 0
            decided[self.ids] = False
            fresh = np.flatnonzero(decided)
            joining = [
                self._among_neighbours(landmarks.see(photos, fresh[part])) for part in slices(len(fresh))
            ]
            rows = np.concatenate([self.ids, fresh])
            answers, rejections = (ones(known[:, tags][rows]) for known in (photos.tags, photos.rejections))
            seen = Observations.of(answers, rejections, _doubt(photos)[rows]).transposed()
            factors[tags] = seen.solve(factors[tags], np.vstack([self.photos, *joining]), RIDGE, 0.0, steps=6)
        return replace(self, tags=factors)

    def _among_neighbours(self, sight: Sight) -> Floats:
        own: Floats = averaging(_visual(sight, len(self.voters))) @ self.voters
        return own


def semantic_neighbours(
    landmarks: Landmarks, photos: Photos, ids: Ints, dissent: float, tick: Tick
) -> csr_array:
    """(ids, voters): S of Eq. 11. A visual neighbour that Algorithm 1 turns down weighs `dissent`."""
    labels, voters = ones(photos.tags), landmarks.ids[: landmarks.voters]
    agreeing = neighbourhoods.agreement(neighbourhoods.dice(labels))
    anchors, thresholds = neighbourhoods.anchors(labels[ids], agreeing, labels.sum(axis=0))
    tag_sets = averaging(labels[voters]).T.tocsr()
    likeness = np.ascontiguousarray(landmarks.kernel(landmarks.points[: len(voters)])[:, : len(voters)])
    # Epsilon is the library's own: the likeness of a typical photo's last visual neighbour.
    epsilon = float(np.median(landmarks.see(photos, voters[:256]).nearness[:, :NEIGHBOURS][:, -1]))
    parts = []
    for part in slices(len(ids), 512, tick):
        sight = landmarks.see(photos, ids[part])
        weights = _visual(sight, len(voters))
        if dissent < 1:
            errors = 1 - (agreeing[anchors[part]] @ tag_sets).toarray()
            errors[ids[part, None] == voters] = np.inf
            members = neighbourhoods.form(weights.toarray() > 0, errors, thresholds[part], likeness, epsilon)
            accepted = csr_array(members).multiply(sight.kernel[:, : len(voters)]).tocsr().power(FOCUS)
            weights = accepted.maximum(dissent * weights)
        parts.append(weights)
    return averaging(csr_array(vstack(parts)))


def _visual(sight: Sight, voters: int) -> csr_array:
    return graph(sight.neighbours[:, :NEIGHBOURS], sight.nearness[:, :NEIGHBOURS] ** FOCUS, voters)


def _doubt(photos: Photos) -> Floats:
    return np.where(keyworded(photos), DOUBT, SLIGHT_DOUBT).astype(np.float32)


def _observations(photos: Photos, rows: Ints, width: int) -> Observations:
    tags, rejections = (ones(known[rows], width) for known in (photos.tags, photos.rejections))
    return Observations.of(tags, rejections, _doubt(photos)[rows])
