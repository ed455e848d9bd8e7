"""Notices changes in the photo folders, and says which folders to scan."""

import logging
import os
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from phototagger.indexing.walk import is_junk_folder, is_wanted_file

log = logging.getLogger(__name__)

_CHANGES: list[type[events.FileSystemEvent]] = [  # and not mere reads, which our own scans would set off
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class Watcher(events.FileSystemEventHandler):
    """Calls `on_change` from a thread of its own, once the folders have been quiet for `settle` seconds.

    Every root is also named each `rescan` seconds: network drives send no events, and a watch can be refused.
    """

    def __init__(
        self,
        roots: Callable[[], Collection[Path]],
        on_change: Callable[[list[Path]], None],
        settle: float,
        rescan: float,
    ) -> None:
        self._roots, self._on_change, self._settle, self._rescan = roots, on_change, settle, rescan
        self._observer = Observer()
        self._watches: dict[Path, ObservedWatch | None] = {}
        self._changed: set[Path] = set()
        self._last_event = 0.0
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="phototagger-watch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in (Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path):
            if not is_junk_folder(path.name) if event.is_directory else is_wanted_file(path.name):
                with self._lock:
                    self._changed.add(path if path in self._watches else path.parent)
                    self._last_event = time.monotonic()

    def _run(self) -> None:
        self._observer.start()
        rescan_at = time.monotonic() + self._rescan
        try:
            while not self._stopping.is_set():
                self._follow_roots()
                if time.monotonic() >= rescan_at:
                    rescan_at = time.monotonic() + self._rescan
                    with self._lock:
                        self._changed |= self._watches.keys()
                self._report()
                self._stopping.wait(self._settle / 2)
        finally:
            self._observer.stop()
            self._observer.join()

    def _follow_roots(self) -> None:
        """A root that comes or goes, as a drive does, counts as changed."""
        there = {root: root.is_dir() for root in self._roots()}
        for root in self._watches.keys() - {root for root, is_there in there.items() if is_there}:
            if watch := self._watches.pop(root):
                self._observer.unschedule(watch)
            self._came_or_went(root, root in there)
        for root in (root for root, is_there in there.items() if is_there and root not in self._watches):
            try:
                self._watches[root] = self._observer.schedule(
                    self, str(root), recursive=True, event_filter=_CHANGES
                )
            except OSError as error:
                log.warning("%s can't be watched, and will be rescanned instead: %s", root, error)
                self._watches[root] = None
            self._came_or_went(root, True)

    def _came_or_went(self, root: Path, is_root: bool) -> None:
        if is_root:
            with self._lock:
                self._changed.add(root)

    def _report(self) -> None:
        with self._lock:
            if time.monotonic() - self._last_event < self._settle:
                return
            changed, self._changed = self._changed, set()
        if changed:
            self._on_change(sorted(folder for folder in changed if changed.isdisjoint(folder.parents)))
