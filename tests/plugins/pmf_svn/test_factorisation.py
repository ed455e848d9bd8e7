import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from phototagger_plugins.pmf_svn.factorisation import REJECTION, Observations, departure, factorise

RIDGE, PULL = 0.3, 2.0
CHANCE = np.random.default_rng(0)
STATES = CHANCE.choice([0, 1, -1], (14, 6), p=[0.6, 0.3, 0.1])
DOUBT = CHANCE.choice([0.15, 0.005], 14)
LINKS = (
    CHANCE.random((14, 14))
    * (CHANCE.random((14, 14)) < 0.3)
    * (1 - np.eye(14))
    * (np.arange(14) > 1)[:, None]
)
LINKS /= np.maximum(LINKS.sum(axis=1, keepdims=True), 1e-9)
SEEN = Observations.of(csr_array(STATES == 1, dtype=float), csr_array(STATES == -1, dtype=float), DOUBT)


def objective(photos, tags):
    """Eq. 11, written out densely."""
    weights = np.select([STATES == 1, STATES == -1], [1, REJECTION], DOUBT[:, None])
    misfit = np.sum(weights * ((STATES == 1) - photos @ tags.T) ** 2)
    apart = np.sum((photos - LINKS @ photos)[LINKS.any(axis=1)] ** 2)
    return (misfit + RIDGE * (np.sum(photos**2) + np.sum(tags**2)) + PULL * apart) / 2


def slopes(photos, tags):
    by_photo = approx_fprime(photos.ravel(), lambda flat: objective(flat.reshape(photos.shape), tags))
    by_tag = approx_fprime(tags.ravel(), lambda flat: objective(photos, flat.reshape(tags.shape)))
    return by_photo.reshape(photos.shape), by_tag.reshape(tags.shape)


def test_the_sparse_gradient_matches_finite_differences():
    photos, tags = np.split(np.random.default_rng(1).standard_normal((20, 3)), [14])
    apart, by_tag = departure(csr_array(LINKS)), SEEN.transposed()
    expected = slopes(photos, tags)
    smoothing = PULL * apart.T @ (apart @ photos)
    found = SEEN.curvature(photos, tags) - SEEN.answers @ tags + RIDGE * photos + smoothing
    assert found == pytest.approx(expected[0], abs=1e-4)
    found = by_tag.curvature(tags, photos) - by_tag.answers @ photos + RIDGE * tags
    assert found == pytest.approx(expected[1], abs=1e-4)


def test_the_objective_falls_to_a_stationary_point():
    fits = [
        factorise(SEEN, csr_array(LINKS), 3, RIDGE, PULL, sweeps=sweeps) for sweeps in (1, 2, 3, 4, 8, 400)
    ]
    assert (np.diff([objective(*fit) for fit in fits]) < 0).all()
    assert max(np.abs(slope).max() for slope in slopes(*(side.astype(float) for side in fits[-1]))) < 5e-3
