"""Teaching the back ends, and measuring how well they have learnt."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from threading import Event

import numpy as np

from phototagger.errors import Unavailable
from phototagger.jobs import OnProgress, Task, sparing_blas
from phototagger.learning import extraction
from phototagger.learning.report_card import Evaluation
from phototagger.learning.view import View
from phototagger.library.parts import Face


class Training(Face):
    def train(
        self, full: bool = False, progress: OnProgress | None = None, cancel: Event | None = None
    ) -> None:
        """Bring both back ends up to date. If one fails, its old model stays, and the other still learns."""
        task, failure = Task(progress, cancel), None
        with self._sole_trainer(task), _in_background():
            view = self._named_view(task)
            for engine in self._parts.engines():
                try:
                    engine.train(view, task, full)
                except Unavailable as error:
                    failure = failure or error
        if failure:
            raise failure

    @property
    def needs_training(self) -> bool:
        view = self._parts.corpus.view()
        return any(engine.outdated(view) for engine in self._parts.engines())

    @property
    def learnt_at(self) -> datetime | None:
        return self._parts.engines().suggestions.learnt_at

    def evaluate(
        self,
        suggester: str | None = None,
        min_confidence: float | None = None,
        progress: OnProgress | None = None,
        cancel: Event | None = None,
    ) -> Evaluation:
        """How well a suggester, by default the one in use, does on shoots that it hasn't seen."""
        from phototagger.learning.evaluation import evaluate

        task, settings = Task(progress, cancel), self._parts.settings()
        name = suggester or settings.suggester
        parameters = settings.parameters.get(name, {})
        with _in_background():
            return evaluate(
                self._named_view(task), self._parts.registry, name, parameters, task, min_confidence
            )

    def _named_view(self, task: Task) -> View:
        view = self._parts.corpus.view()
        for source in self._parts.extractors.in_use():
            with suppress(Unavailable):  # the registry lists it; learning from examples goes on
                extraction.extract_names(source, view.state.tags, np.flatnonzero(view.offerable), task)
        return self._parts.corpus.view()

    @contextmanager
    def _sole_trainer(self, task: Task) -> Iterator[None]:
        while not self._parts.training.acquire(timeout=0.1):
            task.check()
        try:
            yield
        finally:
            self._parts.training.release()


def _in_background() -> AbstractContextManager[None]:
    import scipy.linalg  # noqa: F401 - it brings a BLAS of its own, which must be loaded to be limited

    return sparing_blas
