from itertools import islice, pairwise

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from phototagger.plugin_api import unit
from phototagger_plugins.lrml.metric import Objective, descend, proximal_values


def objective(closeness=1e-4, sparsity=1e-4, dtype=np.float64):
    """Only the first of six dimensions bears on the tags."""
    rows = unit(np.random.default_rng(0).normal(size=(60, 6))).astype(dtype)
    side = rows[:, 0] > 0
    return Objective(rows, (side == side[:, None]).astype(dtype), closeness, sparsity)


def solved(**settings):
    return list(islice(descend(objective(**settings)), 60))


def test_the_kernel_is_the_papers():
    problem, factor = objective(), np.random.default_rng(1).normal(size=(6, 6)) / 2
    apart = (problem.rows[3] - problem.rows[8]) @ factor
    assert problem.kernel(factor @ factor.T)[3, 8] == pytest.approx(np.exp(-apart @ apart))


def test_the_gradient_matches_finite_differences():
    problem, (factor, *moves) = objective(), np.random.default_rng(1).normal(size=(6, 6, 6)) / 2
    matrix = factor @ factor.T
    for move in (move + move.T for move in moves):
        up, down = (problem.loss(problem.kernel(matrix + step * move)) for step in (1e-6, -1e-6))
        assert np.vdot(problem.gradient(problem.kernel(matrix)), move) == pytest.approx(
            (up - down) / 2e-6, rel=1e-5
        )


@pytest.mark.parametrize("value", [-3.0, 0.0, 0.4, 5.0])
def test_the_proximal_step_is_exact(value):
    def cost(x):
        return (x - value) ** 2 / (2 * 2.0) + 0.3 * (x - np.log(x)) + 0.1 * x

    best = minimize_scalar(cost, bounds=(1e-9, 10), options={"xatol": 1e-9}).x
    assert proximal_values(np.array([value]), 2.0, 0.3, 0.1)[0] == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("settings", [{}, {"closeness": 1e-9, "sparsity": 1.0}, {"sparsity": 0.0}])
def test_the_metric_stays_positive_definite_in_single_precision(settings):
    for metric, value in solved(dtype=np.float32, **settings):
        assert metric.values.min() > 0
        assert np.linalg.eigvalsh(metric.matrix).min() > -1e-5
        assert np.isfinite(value)


def test_the_objective_falls():
    problem = objective()
    values = [problem.loss(problem.kernel(metric.matrix)) + problem.penalty(metric) for metric, _ in solved()]
    assert all(later < earlier for earlier, later in pairwise(values))
    assert values[-1] < values[0] / 2


def test_the_trace_falls_as_the_nuclear_weight_rises():
    traces = [np.trace(solved(sparsity=weight)[-1][0].matrix) for weight in (0, 1e-4, 1e-3, 1e-2)]
    assert all(later < earlier for earlier, later in pairwise(traces))


def test_the_metric_finds_the_dimension_that_matters():
    weights = solved()[-1][0].matrix.diagonal()
    assert weights[0] > 10 * weights[1:].max()


def test_a_strong_pull_keeps_plain_distance():
    assert np.allclose(solved(closeness=10.0)[-1][0].matrix, np.eye(6), atol=0.01)
