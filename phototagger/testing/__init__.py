"""Conformance checks for plugins of all three kinds.

def test_conforms():
    assert [result for result in check(MyPlugin()) if result.failure] == []
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from phototagger.errors import BadInput
from phototagger.plugin_api import Extractor, PluginError, Similarity, Suggester
from phototagger.registry.parameters import describe
from phototagger.testing.back_ends import SimilarityChecks, SuggesterChecks
from phototagger.testing.checks import Checks
from phototagger.testing.extractors import ExtractorChecks
from phototagger.testing.snapshots import make_snapshot

__all__ = ["CheckResult", "check", "make_snapshot"]


@dataclass(frozen=True, slots=True)
class CheckResult:
    name: str
    failure: str | None


def check(plugin: Extractor | Similarity | Suggester) -> list[CheckResult]:
    """Run every check that applies to the plugin. Whatever it raises becomes a failure."""
    suite = _suite(plugin)
    checks: dict[str, Callable[[], object]] = {
        "has parameters that users can set": partial(describe, type(plugin)),
        **suite.all(),
    }
    return [CheckResult(name, _failure(run)) for name, run in checks.items()]


def _suite(plugin: object) -> Checks:
    match plugin:
        case Extractor():
            return ExtractorChecks(plugin)
        case Similarity():
            return SimilarityChecks(plugin)
        case Suggester():
            return SuggesterChecks(plugin)
    raise BadInput(f"{plugin!r} isn't an instance of Extractor, Similarity or Suggester.")


def _failure(run: Callable[[], object]) -> str | None:
    try:
        run()
    except PluginError as error:
        return str(error)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None
