"""Worker threads, progress and cancellation."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from threading import Event, Lock
from typing import TypeVar

from phototagger.errors import Cancelled
from phototagger.plugin_api import Tick
from phototagger.values import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
OnProgress = Callable[[Progress], None]

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
TICKS = 1000


@dataclass(frozen=True)
class Task:
    """The caller's hold on long work. A `progress` that blocks pauses it."""

    progress: OnProgress | None = None
    cancel: Event | None = None

    def check(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            raise Cancelled

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self.progress is not None:
            self.progress(Progress(stage, done, total))
        self.check()

    def tick(self, stage: str, start: float = 0.0, end: float = 1.0) -> Tick:
        """A plugin's view of this task, for work that fills the stage from `start` to `end`."""
        return lambda share: self.report(stage, round(TICKS * (start + share * (end - start))), TICKS)


class _SparingBlas:
    """During background work, BLAS gets half the cores: its threads spin, so on busy cores more is slower."""

    def __init__(self) -> None:
        self._lock, self._users, self._limits = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        from threadpoolctl import threadpool_limits

        with self._lock:
            self._users += 1
            self._limits.enter_context(threadpool_limits(max(1, CORES // 2), "blas"))  # also any newly loaded

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limits.close()


sparing_blas = _SparingBlas()


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], ahead: int = 2
) -> Generator[Result, None, None]:
    """`map` on every core, in order, at most `ahead` items a core in front of the consumer.

    Close the iterator to drop the work that hasn't started.
    """
    pool = ThreadPoolExecutor(CORES, thread_name_prefix="phototagger")
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) >= ahead * CORES:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
