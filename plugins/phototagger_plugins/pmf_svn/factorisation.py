"""Eq. 11, and its minimisation by alternating least squares. Nothing here is dense photos x tags.

L = 1/2 sum w (R - V U')^2 + ridge/2 (|U|^2 + |V|^2) + pull/2 sum |V_i - mean of its neighbours' V|^2

R is 1 for a tag and otherwise 0. The weight w is 1 for a tag, more for a rejection, and for an unknown
pair the photo's small `doubt`. The paper leaves unknown pairs out, and then "always 1" fits.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from phototagger.plugin_api import Floats, Tick, no_tick, slices
from phototagger_plugins.pmf_svn.sparse import row_sizes

REJECTION = 2.0
SWEEPS = 6


@dataclass(frozen=True)
class Observations:
    """R and w for some rows. The weight of a pair is `row_doubt x column_doubt + surplus`."""

    answers: csr_array
    surplus: csr_array
    row_doubt: Floats
    column_doubt: Floats

    @classmethod
    def of(cls, tags: csr_array, rejections: csr_array, doubt: Floats) -> Self:
        """With a row for each photo."""
        surplus = diags_array(1 - doubt) @ tags + diags_array(REJECTION - doubt) @ rejections
        return cls(tags, csr_array(surplus), doubt, np.ones(tags.shape[1], np.float32))

    def transposed(self) -> "Observations":
        return Observations(self.answers.T.tocsr(), self.surplus.T.tocsr(), self.column_doubt, self.row_doubt)

    def curvature(self, own: Floats, other: Floats) -> Floats:
        """(w * (own other')) other. Less `answers @ other`, that is the gradient of the first term."""
        rows, weighted = np.repeat(np.arange(len(own)), row_sizes(self.surplus)), self.surplus.copy()
        for part in slices(len(rows), 8192):
            weighted.data[part] *= np.einsum("ij,ij->i", own[rows[part]], other[weighted.indices[part]])
        everywhere = own @ (other.T @ (other * self.column_doubt[:, None]))
        product: Floats = self.row_doubt[:, None] * everywhere + weighted @ other
        return product

    def solve(
        self, start: Floats, other: Floats, stiffness: Floats | float, force: Floats | float, steps: int
    ) -> Floats:
        """Minimise the first term + stiffness/2 |x|^2 - force . x, by conjugate gradients in each row."""
        own = start.copy()
        residual = self.answers @ other + force - self.curvature(own, other) - stiffness * own
        direction, size = residual, _dots(residual, residual)
        for _ in range(steps):
            bent = self.curvature(direction, other) + stiffness * direction
            step = size / (_dots(direction, bent) + 1e-20)
            own += step * direction
            residual = residual - step * bent
            size, before = _dots(residual, residual), size
            direction = residual + size / (before + 1e-20) * direction
        return own


def departure(neighbours: csr_array) -> csr_array:
    """I - S, where the rows of S sum to 1. A photo with no neighbour has no such term."""
    return csr_array(diags_array((row_sizes(neighbours) > 0).astype(neighbours.dtype)) - neighbours)


def factorise(
    seen: Observations,
    neighbours: csr_array,
    rank: int,
    ridge: float,
    pull: float,
    seed: int = 0,
    sweeps: int = SWEEPS,
    tick: Tick = no_tick,
) -> tuple[Floats, Floats]:
    """V (photos, rank) and U (tags, rank). No sweep raises L."""
    by_tag, apart = seen.transposed(), departure(neighbours)
    tags = 0.1 * np.random.default_rng(seed).standard_normal((seen.answers.shape[1], rank), np.float32)
    photos = np.zeros((seen.answers.shape[0], rank), np.float32)
    # The neighbour term ties the rows together. This diagonal bound on its curvature unties them.
    bound = pull * (abs(apart).T @ abs(apart).sum(axis=1))[:, None]
    for sweep in range(sweeps):
        tick(sweep / sweeps)
        force = bound * photos - pull * (apart.T @ (apart @ photos))
        photos = seen.solve(photos, tags, ridge + bound, force, steps=3)
        tags = by_tag.solve(tags, photos, ridge, 0.0, steps=3)
    return photos, tags


def _dots(left: Floats, right: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->i", left, right)[:, None]
    return dots
