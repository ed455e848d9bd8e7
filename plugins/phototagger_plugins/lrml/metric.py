"""The paper's objective (Eq. 8) and its proximal gradient method (Algorithm 1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phototagger.plugin_api import Floats

FIRST_STEP = 1000.0  # the loss is a mean over pairs of unit rows, so its gradient is tiny
BACKTRACKS = 30
SETTLED = 1e-4


@dataclass(frozen=True)
class Metric:
    """M, as its eigenvalues (rising, and all positive) and eigenvectors."""

    values: Floats
    vectors: Floats

    @cached_property
    def matrix(self) -> Floats:
        return (self.vectors * self.values) @ self.vectors.T

    def factor(self) -> Floats:
        """W, such that M = W W^T."""
        return self.vectors * np.sqrt(self.values)


@dataclass(frozen=True)
class Objective:
    rows: Floats
    """X: (photos, dimensions), scaled so that squared distances are about 2."""
    target: Floats
    """K_Y: (photos, photos), symmetric."""
    closeness: float
    """lambda, the weight of the LogDet divergence from the identity."""
    sparsity: float
    """mu, the weight of the nuclear norm."""

    def kernel(self, matrix: Floats) -> Floats:
        """K_M = exp(-d_M^2) for every pair."""
        mapped = self.rows @ matrix
        lengths = np.einsum("ij,ij->i", mapped, self.rows)
        exponent: Floats = 2 * mapped @ self.rows.T
        exponent -= lengths
        exponent -= lengths[:, None]
        # An extrapolated M may be indefinite, and denormal numbers would slow everything after this.
        return np.exp(exponent.clip(-30, 5, out=exponent), out=exponent)

    def loss(self, kernel: Floats) -> float:
        """Eq. 3, as a mean, so that the weights don't depend on the number of photos."""
        error = kernel - self.target
        return float(np.einsum("ij,ij->i", error, error).sum(dtype=float)) / (2 * error.size)

    def gradient(self, kernel: Floats) -> Floats:
        """Of the loss by M. Eq. 10 misprints the outer product (xi - xj)(xi - xj)^T, summed here at once."""
        pull = (kernel - self.target) * kernel
        gradient: Floats = self.rows.T @ (pull @ self.rows - pull.sum(axis=1)[:, None] * self.rows)
        return (gradient + gradient.T) / pull.size

    def penalty(self, metric: Metric) -> float:
        """Eq. 5 and Eq. 7."""
        values = metric.values.astype(float)
        return float(self.closeness * (values - np.log(values) - 1).sum() + self.sparsity * values.sum())


def proximal_values(values: Floats, step: float, closeness: float, sparsity: float) -> Floats:
    """The eigenvalues after one exact proximal step on both penalties.

    The paper's shrinkage would make some of them zero, where LogDet has no value.
    """
    shifted = values - step * (closeness + sparsity)
    larger: Floats = (np.sqrt(shifted**2 + 4 * step * closeness) + np.abs(shifted)) / 2
    return np.where(shifted >= 0, larger, step * closeness / larger)  # the second form doesn't cancel


def descend(objective: Objective) -> Iterator[tuple[Metric, float]]:
    """Ever better metrics with their objective values, from the identity on, until they settle.

    This is FISTA. The loss isn't convex, so momentum is dropped whenever it makes things worse.
    """
    size, dtype = objective.rows.shape[1], objective.rows.dtype
    best = Metric(np.ones(size, dtype), np.eye(size, dtype=dtype))
    lowest = objective.loss(objective.kernel(best.matrix)) + objective.penalty(best)
    yield best, lowest
    start, step, run = best.matrix, FIRST_STEP, 0
    while True:
        metric, value, step = _step(objective, start, step)
        if value < lowest:
            start = metric.matrix + run / (run + 3) * (metric.matrix - best.matrix)
            gain, best, lowest, run = lowest - value, metric, value, run + 1
            yield best, lowest
            if gain < SETTLED * lowest:
                return
        elif run:
            start, run = best.matrix, 0
        else:
            return


def _step(objective: Objective, start: Floats, step: float) -> tuple[Metric, float, float]:
    """A proximal step, halved until Eq. 9 bounds the loss, with its value and the step to try next."""
    kernel = objective.kernel(start)
    before, gradient = objective.loss(kernel), objective.gradient(kernel)
    for _ in range(BACKTRACKS):
        values, vectors = np.linalg.eigh(start - step * gradient)
        metric = Metric(proximal_values(values, step, objective.closeness, objective.sparsity), vectors)
        move, loss = metric.matrix - start, objective.loss(objective.kernel(metric.matrix))
        if loss <= before + np.vdot(gradient, move) + np.vdot(move, move) / (2 * step):
            break
        step /= 2
    return metric, loss + objective.penalty(metric), step * 1.25
