"""Writes pending keywords to files: merge outside edits, write, then read back what is there."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from phototagger.catalog import filed, problems, records
from phototagger.catalog.database import Database
from phototagger.catalog.records import PhotoRecord
from phototagger.catalog.thumbnails import ThumbnailStore
from phototagger.errors import UnreadableFile
from phototagger.indexing.examine import Examined, examine
from phototagger.indexing.grouping import Group, group, is_sidecar
from phototagger.indexing.intake import Intake
from phototagger.indexing.walk import list_folder, reason_for, stamp_of
from phototagger.indexing.write_plan import Plan, Write
from phototagger.jobs import Task, in_threads
from phototagger.media.embed import CannotEmbed, embed_keywords
from phototagger.media.formats import EMBEDDABLE_SUFFIXES
from phototagger.media.sidecar import write_sidecar
from phototagger.values import Problem, WriteReport

BATCH = 32
STAGE = "Writing keywords"


class WriteBack:
    def __init__(
        self, database: Database, thumbnails: ThumbnailStore, task: Task, sidecar_style: str, embed: bool
    ) -> None:
        self._database, self._thumbnails, self._task = database, thumbnails, task
        self._embed, self._sidecar_style = embed, sidecar_style
        self._report = WriteReport()

    def pending(self) -> WriteReport:
        return self._run(dry_run=False, catch_up=False)

    def everything(self, dry_run: bool) -> WriteReport:
        """When embedding, also what has so far gone only to sidecars, which Lightroom ignores for JPEGs."""
        return self._run(dry_run, catch_up=self._embed)

    def _run(self, dry_run: bool, catch_up: bool) -> WriteReport:
        with self._sole_writer():
            for batch in self._batches(catch_up):
                plans = self._plan(batch, dry_run)
                if dry_run:
                    for plan in plans.values():
                        inside = plan.embeddable() if self._embed else []
                        self._report.edits += [
                            write.edit for write in plan.inside(inside) + plan.beside(inside)
                        ]
                else:
                    self._carry_out(plans)
            if not dry_run:
                with self._database.write() as session:
                    problems.replace(session, "write", self._report.problems, under=None)
        return self._report

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        lock = FileLock(self._database.path.with_name("writing.lock"))
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.1)
            except Timeout:
                self._task.report("Waiting for another write to finish")
        try:
            yield
        finally:
            lock.release()

    def _batches(self, catch_up: bool) -> Iterator[list[tuple[Group, PhotoRecord]]]:
        with self._database.read() as session:
            ids = unwritten = filed.unwritten(session)
            if catch_up:
                ids = np.union1d(unwritten, filed.with_sidecars(session, EMBEDDABLE_SUFFIXES))
            places = records.places(session, ids)
        done = 0
        for folder, in_folder in groupby(places, key=lambda place: place[1]):
            groups = {name: each for each in group(list_folder(folder)[0]) for name in each.originals}
            photos = [photo for photo, _ in in_folder]
            for start in range(0, len(photos), BATCH):
                self._task.report(STAGE, done + start, len(places))
                with self._database.read() as session:
                    known = records.by_id(session, photos[start : start + BATCH])
                yield list(self._with_files(known, groups))
            done += len(photos)

    def _with_files(
        self, known: list[PhotoRecord], groups: dict[str, Group]
    ) -> Iterator[tuple[Group, PhotoRecord]]:
        for photo in known:
            files = next((groups[file.name] for file in photo.originals if file.name in groups), None)
            if files and photo.online:
                yield _restamped(files), photo
            else:
                reason = "The photo is offline. Its keywords can be written once a scan has found it."
                self._report.problems.append(Problem(photo.folder / photo.name, reason))

    def _plan(self, batch: Sequence[tuple[Group, PhotoRecord]], dry_run: bool) -> dict[int, Plan]:
        plans = {}
        found, taken = self._read(batch, same_pixels=False)
        with self._database.write() as session:
            for (_, photo), each in zip(batch, found, strict=True):
                self._report.problems += _in_the_way(each)
                if photo.id not in taken:
                    reason = (
                        each.problems[0].reason if each.problems else "Another photo has taken its place."
                    )
                    self._report.problems.append(Problem(photo.folder / photo.name, reason))
                    continue
                plans[photo.id] = plan = Plan(each, filed.of_photo(session, photo.id), self._sidecar_style)
                if not dry_run:
                    filed.begin_write(session, photo.id, plan.keys_touched())
        return plans

    def _read(
        self, batch: Sequence[tuple[Group, PhotoRecord]], same_pixels: bool
    ) -> tuple[list[Examined], set[int]]:
        """Also returns the photos that the files turned out to be."""
        intake = Intake(self._database, self._thumbnails)
        found = list(in_threads(lambda pair: examine(self._database, *pair, same_pixels), batch))
        intake.take(found)
        intake.finish()
        return found, intake.saved

    def _carry_out(self, plans: dict[int, Plan]) -> None:
        written, complete = [], []
        with closing(in_threads(self._write_photo, plans.values())) as outcomes:
            for (photo, plan), outcome in zip(plans.items(), outcomes, strict=True):
                self._report.edits += outcome.edits
                self._report.problems += outcome.problems
                self._report.not_embedded += outcome.not_embedded
                if outcome.edits:
                    written.append(
                        (_restamped(plan.found.group, [edit.path for edit in outcome.edits]), photo)
                    )
                if not outcome.problems and not _in_the_way(plan.found):
                    complete.append(photo)
        with self._database.read() as session:
            known = {photo.id: photo for photo in records.by_id(session, (photo for _, photo in written))}
        _, taken = self._read(
            [(files, known[photo]) for files, photo in written if photo in known], same_pixels=True
        )
        with self._database.write() as session:
            filed.end_write(session, (photo for photo in complete if photo in taken or photo not in known))

    def _write_photo(self, plan: Plan) -> WriteReport:
        outcome, embedded = WriteReport(), []
        for original in plan.embeddable() if self._embed else ():
            if all(_write(write, outcome) for write in plan.inside([original])):
                embedded.append(original)
        for write in plan.beside(embedded):
            _write(write, outcome)
        return outcome


def _write(write: Write, outcome: WriteReport) -> bool:
    path, expect = write.edit.path, write.expect[:2] if write.expect else None
    try:
        if is_sidecar(path.name):
            write_sidecar(path, write.wanted, write.masked, expect=expect)
        else:
            embed_keywords(path, write.wanted, expect=expect)
    except CannotEmbed as error:
        outcome.not_embedded.append(Problem(path, str(error)))
    except (OSError, UnreadableFile) as error:
        outcome.problems.append(Problem(path, reason_for(error)))
    else:
        outcome.edits.append(write.edit)
        return True
    return False


def _in_the_way(found: Examined) -> list[Problem]:
    """Sidecars that hold something we can't read. They are left alone."""
    return [
        problem
        for problem in found.problems
        if (stamp := found.group.sidecars.get(problem.path.name)) and stamp.size
    ]


def _restamped(files: Group, also: Sequence[Path] = ()) -> Group:
    """The group as it is on disk now, with any new sidecars among `also`."""
    sidecars = [*files.sidecars, *(path.name for path in also if is_sidecar(path.name))]
    originals, sidecars_now = (
        {name: stamp for name in names if (stamp := stamp_of(files.folder / name))}
        for names in (files.originals, sidecars)
    )
    return replace(files, originals=originals, sidecars=sidecars_now)
