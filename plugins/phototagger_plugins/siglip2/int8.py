"""The same graph with its large products in 8 bits.

No scale depends on other tokens, so a photo's row never depends on its batch; none needs sample photos.
"""

import numpy as np
from numpy.typing import NDArray

from phototagger.plugin_api import Floats
from phototagger_plugins.siglip2.graph import EPSILON, RUNTIME, Graph, Input
from phototagger_plugins.siglip2.weights import Linear

MIDDLE = 128
NORMED_STEP = np.float32(4 / MIDDLE)  # a normed, rotated token is Gaussian: cover four deviations
GELU_DIP, GELU_ZERO = 0.17, 12  # GELU's least value is -0.17, so few levels need lie below zero


def quantise(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Levels, and the size of a level in each column."""
    steps = np.maximum(np.abs(matrix).max(axis=0) / 127, np.finfo(np.float32).tiny)
    return np.rint(matrix / steps).astype(np.int8), steps


class Int8Graph(Graph):
    precision = "int8"

    def norm(self, x: str, width: int) -> str:
        return self.op("QuantizeLinear", self.divide_by_rms(x, width), NORMED_STEP, np.uint8(MIDDLE))

    def project_bytes(self, x: str, linear: Linear) -> str:
        # Counted from mid-grey, the weights' rounding errors have less to multiply.
        product = self._multiply(x, np.float32(1), MIDDLE, linear.weight)
        return self.op("Add", product, linear.bias + MIDDLE * linear.weight.sum(axis=0))

    def project(self, normed: str, linear: Linear) -> str:
        return self._multiply(normed, NORMED_STEP, MIDDLE, linear.weight, linear.bias)

    def project_mixed(self, mixed: str, linear: Linear) -> str:
        return self._project_by_token(mixed, self.op("Abs", mixed), linear, MIDDLE, EPSILON)

    def project_hidden(self, hidden: str, linear: Linear) -> str:
        return self._project_by_token(hidden, hidden, linear, GELU_ZERO, GELU_DIP / GELU_ZERO)

    def _project_by_token(self, x: str, sizes: str, linear: Linear, zero: int, least_step: float) -> str:
        """Each token has its own scale, so that the few huge ones don't flatten the others."""
        op = self.op
        peaks = op("ReduceMax", sizes, np.array([-1]))
        steps = op("Max", op("Div", peaks, np.float32(255 - zero)), np.float32(least_step))
        flat_steps = self.reshape(steps, -1)
        zeros = op("Expand", np.uint8(zero), op("Shape", flat_steps))
        rows = op("QuantizeLinear", self.reshape(x, -1, len(linear.weight)), flat_steps, zeros, axis=0)
        product = self._multiply(op("Reshape", rows, op("Shape", x)), np.float32(1), zero, linear.weight)
        return op("Add", op("Mul", product, steps), linear.bias)

    def _multiply(self, x: str, step: np.float32, zero: int, weight: Floats, bias: Input = "") -> str:
        levels, steps = quantise(weight)
        zeros = np.uint8(zero), np.int8(0)
        return self.op("MatMulIntegerToFloat", x, levels, step, steps, *zeros, bias, domain=RUNTIME)


def overflow_probe() -> bytes:
    """A graph that averages bytes with the largest weights there are."""
    graph, size = Int8Graph(), 64
    mean = Linear(np.full((size, size), 1 / size, np.float32), np.zeros(size, np.float32))
    return graph.finish(graph.project_bytes(graph.input("bytes", np.uint8, size, size), mean))
