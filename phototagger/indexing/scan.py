"""One scan of some folders: walk, read what changed on every core, then settle what is gone."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from phototagger.catalog import folders, problems, records
from phototagger.catalog.database import Database
from phototagger.catalog.records import PhotoRecord
from phototagger.catalog.thumbnails import ThumbnailStore
from phototagger.indexing.examine import Examined, examine, is_unchanged
from phototagger.indexing.grouping import Group, group
from phototagger.indexing.intake import Intake
from phototagger.indexing.walk import Listing, leads_into, walk
from phototagger.jobs import Task, in_threads
from phototagger.values import IndexReport, Problem

BATCH_SECONDS = 0.3
BATCH_PHOTOS = 200  # the write lock is held for a batch, and an edit may be waiting for it

Sighting = tuple[Group, PhotoRecord | None]


def sightings(listing: Listing, on_record: Sequence[PhotoRecord]) -> list[Sighting]:
    """Each group of files, with the photo on record under its names."""
    ranked = sorted(on_record, key=lambda photo: (not photo.forgotten, photo.online, photo.id))
    by_name = {file.name: photo for photo in ranked for file in photo.originals}
    return [(each, next(filter(None, map(by_name.get, each.originals)), None)) for each in group(listing)]


class Scan:
    """What it has taken in stays when it is cancelled or killed, and isn't read again."""

    def __init__(self, database: Database, thumbnails: ThumbnailStore, task: Task) -> None:
        self._database, self._task = database, task
        self._intake = Intake(database, thumbnails)
        self._changed: list[Sighting] = []
        self._signatures: dict[Path, bytes | None] = {}
        self._unseen: dict[int, int] = {}
        self._problems: list[Problem] = []

    def run(self, tops: Sequence[Path], after_batch: Callable[[], None]) -> IndexReport:
        self._survey(tops)
        self._read(after_batch)
        self._intake.finish()
        return self._settle(tops)

    def _survey(self, tops: Sequence[Path]) -> None:
        with self._database.read() as session:
            signatures = {
                path: signed for top in tops for path, signed in folders.signatures(session, top).items()
            }
            roots, left_out = folders.roots(session), folders.roots(session, folders.LEFT_OUT)
        # A root inside another lies where the walk from that one doesn't go: in a hidden or left-out folder.
        nested = (root for root in roots if any(map(root.is_relative_to, tops)))
        starts = [start for start in dict.fromkeys([*tops, *nested]) if not leads_into(start, roots)]
        avoided = {*left_out, *starts, self._database.path.parent}
        for listing in chain.from_iterable(walk(start, roots, avoided) for start in starts):
            self._task.report("Looking for photos", len(self._changed))
            self._problems += listing.problems
            is_known, signature = listing.folder in signatures, listing.signature
            if (listing.files or is_known) and signatures.pop(listing.folder, None) != signature:
                self._compare(listing)
                self._signatures[listing.folder] = signature
        with self._database.read() as session:
            for vanished in signatures:
                self._unseen |= records.online_in(session, vanished)
                self._signatures[vanished] = None

    def _compare(self, listing: Listing) -> None:
        with self._database.read() as session:
            on_record = records.in_folder(session, listing.folder)
        self._unseen |= {
            photo.id: photo.revision for photo in on_record if photo.online and not photo.forgotten
        }
        for files, known in sightings(listing, on_record):
            if known and is_unchanged(files, known):
                self._unseen.pop(known.id, None)
            else:
                self._changed.append((files, known))

    def _read(self, after_batch: Callable[[], None]) -> None:
        total = len(self._changed)
        batch: list[Examined] = []
        due = time.monotonic() + BATCH_SECONDS
        self._changed.reverse()  # so that each can be let go once it is read
        waiting = (self._changed.pop() for _ in range(total))
        with closing(
            in_threads(lambda sighting: examine(self._database, *sighting), waiting, ahead=8)
        ) as results:
            for done, found in enumerate(results, 1):
                batch.append(found)
                if done == total or len(batch) == BATCH_PHOTOS or time.monotonic() > due:
                    self._intake.take(batch)
                    self._task.report("Reading photos", done, total)
                    after_batch()
                    batch, due = [], time.monotonic() + BATCH_SECONDS
                self._task.check()

    def _settle(self, tops: Sequence[Path]) -> IndexReport:
        report, seen = self._intake.report, self._intake.saved | self._intake.skipped
        with self._database.write() as session:
            report.offline = records.set_offline(
                session, {p: r for p, r in self._unseen.items() if p not in seen}
            )
            retired = {top for top in tops if not top.exists() and folders.retire_root_if_empty(session, top)}
            report.problems += [problem for problem in self._problems if problem.path not in retired]
            troubled = {problem.path.parent for problem in self._intake.report.problems}
            folders.sign(
                session, ((f, None if f in troubled else sign) for f, sign in self._signatures.items())
            )
            problems.replace(session, "read", report.problems, under=tops)
        return report
