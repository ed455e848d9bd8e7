"""What the suites of checks are built from."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from phototagger.plugin_api import Floats, PluginError

PREFIX = "check_"
TOLERANCE = 1e-3  # of the largest value: sums come out a little differently in batches of other sizes


class Checks:
    """A method named check_something raises if the plugin doesn't do that thing."""

    def all(self) -> dict[str, Callable[[], object]]:
        names = [
            name for suite in type(self).__mro__[::-1] for name in vars(suite) if name.startswith(PREFIX)
        ]
        return {name.removeprefix(PREFIX).replace("_", " "): getattr(self, name) for name in names}


def require(condition: object, failure: str) -> None:
    if not condition:
        raise PluginError(failure)


def numbers(result: object, shape: tuple[int | None, ...], source: str) -> Floats:
    """The result, if it is a finite float array of that shape. None stands for any size."""
    if not isinstance(result, np.ndarray) or result.dtype.kind != "f":
        raise PluginError(
            f"{source} must give an array of floats, not {getattr(result, 'dtype', type(result))}."
        )
    fits = result.ndim == len(shape) and all(
        due in (None, size) for due, size in zip(shape, result.shape, strict=True)
    )
    require(fits, f"{source} gave the shape {result.shape} where {shape} was due.".replace("None", "any"))
    require(np.isfinite(result).all(), f"{source} gave numbers that aren't finite.")
    return result


def same(first: Floats, second: Floats, failure: str, tolerance: float = TOLERANCE) -> None:
    margin = tolerance * np.abs(first).max(initial=0)
    require(first.shape == second.shape and np.allclose(first, second, rtol=0, atol=margin), failure)


def same_in_threads(call: Callable[[int], Floats]) -> None:
    """`call` takes 0 to 3, and should work on other input for each."""
    alone = [call(number) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for due, result in zip(alone * 3, pool.map(call, [0, 1, 2, 3] * 3), strict=True):
            same(due, result, "Results change when several threads call at once.")
