"""Shares one progress bar among the stages of a job."""

from phototagger.plugin_api import Tick


def stage(tick: Tick, start: float, stop: float) -> Tick:
    """A `Tick` whose 0 to 1 is `start` to `stop` of the whole."""
    return lambda share: tick(start + share * (stop - start))
