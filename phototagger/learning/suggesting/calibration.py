"""From a back end's rough score and the signals behind it to a probability.

A small network corrects the score's log-odds. Its weights are drawn towards zero, so with little to
learn from, the rough score stands.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from phototagger.plugin_api import Floats, Tick, no_tick

HIDDEN = 24
CAUTION = 30.0  # the penalty on the weights, against a loss that sums over pairs
STEPS = 80
SUREST = 0.99
FAINT = 0.02  # rough scores below this are mostly noise


class Cases(NamedTuple):
    """Held-out pairs."""

    rough: Floats
    signals: Floats
    right: Floats
    weights: Floats


def log_odds(rough: Floats) -> Floats:
    """Keeps the order of scores that stray below 0 or above 1."""
    yes, no = (side + np.hypot(side, FAINT) for side in (rough - FAINT, 1 - rough))
    odds: Floats = np.log(np.maximum(yes, 1e-9) / np.maximum(no, 1e-9))
    return odds


@dataclass(frozen=True)
class Calibration:
    limits: Floats
    """(2, inputs): the range met in training, outside which the network knows nothing."""
    centre: Floats
    scale: Floats
    weights: Floats
    """Empty if nothing was learnt."""

    @classmethod
    def none(cls) -> Self:
        return cls(*np.zeros((4, 0), np.float32))

    @classmethod
    def fit(cls, cases: Cases, seed: int = 0, tick: Tick = no_tick) -> Self:
        from scipy.optimize import minimize

        start = log_odds(cases.rough)
        inputs = np.column_stack([start, cases.signals]).astype(np.float32)
        limits, centre, scale = (
            np.stack([inputs.min(0), inputs.max(0)]),
            inputs.mean(0),
            1 / (inputs.std(0) + 0.1),
        )
        inputs = _with_ones((inputs - centre) * scale)
        steps = iter(range(STEPS + 1))

        def loss(flat: Floats) -> tuple[float, Floats]:
            flat = flat.astype(np.float32)
            odds, hidden = _forward(flat, inputs)
            odds += start
            errors = cases.weights * (_sigmoid(odds) - cases.right)
            backward = (1 - hidden**2) * flat[-HIDDEN:]
            backward *= errors[:, None]
            gradient = np.concatenate([errors @ inputs, (inputs.T @ backward).ravel(), errors @ hidden])
            misfit = np.sum(cases.weights * (np.logaddexp(0, odds) - cases.right * odds), dtype=float)
            return misfit + CAUTION / 2 * float(flat @ flat), (gradient + CAUTION * flat).astype(float)

        first = 0.1 * np.random.default_rng(seed).standard_normal(inputs.shape[1] * (HIDDEN + 1) + HIDDEN)
        options = {"maxiter": STEPS, "maxcor": 20}
        found = minimize(
            loss,
            first,
            jac=True,
            method="L-BFGS-B",
            options=options,
            callback=lambda _: tick(next(steps) / STEPS),
        )
        return cls(limits, centre, scale, found.x.astype(np.float32))

    def probability(self, rough: Floats, signals: Floats) -> Floats:
        odds = log_odds(rough)
        if self.weights.size:
            inputs = (np.column_stack([odds, signals]).clip(*self.limits) - self.centre) * self.scale
            odds = odds + _forward(self.weights, _with_ones(inputs))[0]
        return SUREST * _sigmoid(odds)


def _forward(flat: Floats, inputs: Floats) -> tuple[Floats, Floats]:
    """The weights are a linear part, a hidden layer and its output, end to end."""
    width = inputs.shape[1]
    hidden = np.tanh(inputs @ flat[width:-HIDDEN].reshape(width, HIDDEN))
    return inputs @ flat[:width] + hidden @ flat[-HIDDEN:], hidden


def _with_ones(inputs: Floats) -> Floats:
    return np.column_stack([inputs, np.ones(len(inputs), np.float32)])


def _sigmoid(odds: Floats) -> Floats:
    probability: Floats = 1 / (1 + np.exp(-odds.clip(-60, 60)))
    return probability
