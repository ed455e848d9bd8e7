"""Reading the photo folders, and writing keywords back to them."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from phototagger.catalog import filed, folders, tag_edits
from phototagger.errors import BadInput, NotFound, Unavailable
from phototagger.indexing.walk import reaches
from phototagger.jobs import OnProgress, Task, sparing_blas
from phototagger.learning import extraction
from phototagger.library import pictures
from phototagger.library.parts import Face, PathLike, PhotoRefs
from phototagger.plugin_api import Origin
from phototagger.values import Changes, IndexReport, Problem, Removal, WriteReport

if TYPE_CHECKING:
    from phototagger.indexing.watch import Watcher

QUICK_FEATURES_EVERY = 3.0  # seconds, while a scan runs


class Files(Face):
    def index(
        self,
        folder: PathLike | None = None,
        progress: OnProgress | None = None,
        cancel: Event | None = None,
        *,
        wait_for_model: bool = True,
    ) -> IndexReport:
        """Add a folder, or rescan them all. Without `wait_for_model`, slow features are left to `analyse`."""
        with self._parts.database.write() as session:
            if folder is None:
                tops = folders.roots(session)
            else:
                tops = [top := Path(folder).expanduser().resolve()]
                if not top.is_dir() and top not in folders.roots(session):
                    raise NotFound(f"There is no folder {top}.")
                if top.is_relative_to(self._parts.directory):
                    raise BadInput(f"{top} is the library's own folder. Keep the photos outside it.")
                folders.add_root(session, top, reaches)
        report = self._scan(tops, Task(progress, cancel))
        if wait_for_model:
            report.problems += [
                each for each in self.analyse(progress, cancel) if each not in report.problems
            ]
        return report

    def rescan(
        self, changed: Iterable[Path], progress: OnProgress | None = None, cancel: Event | None = None
    ) -> IndexReport:
        """Scan the folders that `watch` named. It adds no root, and leaves slow features to `analyse`."""
        with self._parts.database.read() as session:
            roots = {path: folders.root_of(session, path) for path in changed}
        tops = {
            next(above for above in (path, *path.parents) if above == root or above.is_dir())
            for path, root in roots.items()
            if root and reaches(path, root)
        }
        report = self._scan(
            sorted(top for top in tops if tops.isdisjoint(top.parents)), Task(progress, cancel)
        )
        self._parts.database.back_up_if_due()  # for a window that is never closed
        return report

    def analyse(self, progress: OnProgress | None = None, cancel: Event | None = None) -> list[Problem]:
        """Extract the features that are missing, from the thumbnails. Returns the extractors' failures."""
        with sparing_blas:
            return self._extract(Task(progress, cancel), slow_too=True)

    def focus(self, paths: PhotoRefs) -> None:
        """Have these photos, and then their folders, analysed first."""
        self._parts.focus = self._parts.ids(paths)

    def watch(
        self, on_change: Callable[[list[Path]], None], settle: float = 2, rescan: float = 600
    ) -> "Watcher":
        """Have another thread call `on_change` with folders to `rescan`, at first all, until `stop()`."""
        from phototagger.indexing.watch import Watcher

        def roots() -> list[Path]:
            with self._parts.database.read() as session:
                return folders.roots(session)

        return Watcher(roots, on_change, settle, rescan)

    def write_keywords(
        self,
        embed: bool = False,
        progress: OnProgress | None = None,
        cancel: Event | None = None,
        *,
        dry_run: bool = False,
    ) -> WriteReport:
        """Write what is pending to sidecars or, with `embed`, into the originals where that is safe."""
        from phototagger.indexing.write_back import WriteBack

        parts, style = self._parts, self._parts.settings().sidecar_style
        return WriteBack(parts.database, parts.thumbnails, Task(progress, cancel), style, embed).everything(
            dry_run
        )

    def removals(self) -> list[Removal]:
        """Keywords that other programs have taken off photos."""
        with self._parts.database.read() as session:
            pairs = filed.removals(session)
        photos = self._parts.loader.load([photo for photo, _ in pairs])
        return [Removal(photo, tag) for photo, (_, tag) in zip(photos, pairs, strict=True)]

    def restore_removals(self, removals: Iterable[Removal] | None = None) -> Changes:
        """Put back some of them, by default all."""
        by_tag = defaultdict(list)
        for removal in self.removals() if removals is None else removals:
            by_tag[removal.tag].append(removal.photo)
        with self._parts.edit("Restore removed keywords") as (step, changes):
            for tag, photos in by_tag.items():
                tag_edits.give(step, tag, self._parts.ids(photos), Origin.TYPED)
        return changes

    def dismiss_removals(self) -> None:
        with self._parts.database.write() as session:
            filed.dismiss_removals(session)

    def _scan(self, tops: list[Path], task: Task) -> IndexReport:
        from phototagger.indexing.scan import Scan

        due = time.monotonic() + QUICK_FEATURES_EVERY

        def keep_up() -> None:
            nonlocal due
            if time.monotonic() > due:
                self._extract(Task(cancel=task.cancel), slow_too=False)
                due = time.monotonic() + QUICK_FEATURES_EVERY

        with sparing_blas:
            report = Scan(self._parts.database, self._parts.thumbnails, task).run(tops, keep_up)
            pictures.mend_store(self._parts, task)
            report.problems += self._extract(task, slow_too=False)
        self._parts.auto_writer.soon()
        return report

    def _extract(self, task: Task, slow_too: bool) -> list[Problem]:
        parts, failures = self._parts, []
        for source in parts.extractors.in_use():
            try:
                if slow_too or not source.extractor.slow:
                    extraction.extract_photos(
                        source,
                        parts.mirror.current().photos,
                        lambda ids, pixels: pictures.thumbnails(parts, ids, pixels),
                        task,
                        lambda: parts.focus,
                    )
            except Unavailable as error:
                failures.append(Problem(parts.directory, str(error)))
        return failures
