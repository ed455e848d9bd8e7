"""Writes keywords to files shortly after each edit, when that setting is on."""

import logging
import threading
from collections.abc import Callable

from phototagger.catalog.database import Database
from phototagger.catalog.thumbnails import ThumbnailStore
from phototagger.errors import Cancelled
from phototagger.jobs import Task
from phototagger.settings import Settings

log = logging.getLogger(__name__)

QUIET_SECONDS = 2.0


class AutoWriter:
    def __init__(
        self, database: Database, thumbnails: ThumbnailStore, settings: Callable[[], Settings]
    ) -> None:
        self._database, self._thumbnails, self._settings = database, thumbnails, settings
        self._wanted, self._closing, self._abandoned = threading.Event(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="phototagger-write", daemon=True)
        self._starting = threading.Lock()

    def soon(self) -> None:
        if self._settings().auto_write:
            self._wanted.set()
            with self._starting:
                if self._thread.ident is None:
                    self._thread.start()

    def close(self, wait: bool) -> None:
        """Without `wait`, what is still unwritten stays pending."""
        if not wait:
            self._abandoned.set()
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set() or self._wanted.is_set():
            self._closing.wait(QUIET_SECONDS)
            if self._wanted.is_set():
                self._wanted.clear()
                self._write()

    def _write(self) -> None:
        from phototagger.indexing.write_back import WriteBack

        try:
            if (settings := self._settings()).auto_write:
                task = Task(cancel=self._abandoned)
                WriteBack(
                    self._database, self._thumbnails, task, settings.sidecar_style, settings.embed
                ).pending()
        except Cancelled:
            pass
        except Exception:  # nobody is waiting to hear of it; the keywords stay pending
            log.exception("Automatic writing failed")
