"""Takes examined photos into the catalogue, a short transaction at a time."""

from collections.abc import Sequence

from phototagger import names
from phototagger.catalog import filed, records
from phototagger.catalog.database import Database
from phototagger.catalog.session import Session
from phototagger.catalog.thumbnails import ThumbnailStore
from phototagger.indexing import readings
from phototagger.indexing.examine import Examined
from phototagger.indexing.grouping import role
from phototagger.indexing.identity import Identity, identify
from phototagger.indexing.merge import merge
from phototagger.indexing.walk import stamp_of
from phototagger.values import IndexReport


class Intake:
    def __init__(self, database: Database, thumbnails: ThumbnailStore) -> None:
        self._database, self._thumbnails = database, thumbnails
        self.report = IndexReport()
        self.saved: set[int] = set()
        self.skipped: set[int] = set()
        """Known photos whose files are there but couldn't be taken in."""
        self._rewritten: list[Examined] = []

    def take(self, batch: Sequence[Examined]) -> None:
        """Holds back the photos that only their names identify, until `finish`."""
        self._thumbnails.put(
            {e.picture.pixels: e.thumbnail for e in batch if e.picture.pixels and e.thumbnail}
        )
        with self._database.write() as session:
            for found in batch:
                found.thumbnail = None
                self._take(session, found, may_wait=True)
                self.report.problems += found.problems

    def finish(self, batch_size: int = 200) -> None:
        while batch := self._rewritten[:batch_size]:
            del self._rewritten[:batch_size]
            with self._database.write() as session:
                for found in batch:
                    listed = len(found.problems)
                    self._take(session, found, may_wait=False)
                    self.report.problems += found.problems[listed:]

    def _take(self, session: Session, found: Examined, may_wait: bool) -> None:
        folder = found.group.folder
        # Checked under the write lock, so that an older reading never lands on top of a newer one.
        changed = [name for name, stamp in found.group.files.items() if stamp_of(folder / name) != stamp]
        if changed and not found.problems:
            found.note(changed[0], "It changed while it was being read. The next scan will take it in.")
        if changed or not found.originals:
            self.skipped.update([found.known.id] if found.known else [])
            return
        identity = identify(session, folder, found.originals, found.picture)
        if identity.by_name_only and may_wait:
            self._rewritten.append(found)
        else:
            self._save(session, found, identity)

    def _save(self, session: Session, found: Examined, identity: Identity) -> None:
        same, folder, new = identity.same, found.group.folder, found.originals + found.sidecars
        old = list(same.files) if same else []
        for other in identity.absorbed + identity.split_from:
            wanted = {role(file.name) for file in new} - {role(file.name) for file in old}
            old += [file for file in other.files if role(file.name) in wanted]
        merged = merge(old, new)
        details = readings.details(merged.files)
        photo = records.save(session, same.id if same else None, folder, merged.files, found.picture, details)
        for other in identity.absorbed + identity.split_from:
            filed.inherit(session, photo, other.id)
        for other in identity.absorbed:
            records.dissolve(session, other.id)
        if old or merged.held:
            lost = filed.take_in(session, photo, merged.held, merged.added, merged.removed)
            levels = {level for key in merged.held for level in names.levels(key)} - merged.held.keys()
            gone = [tag for key, tag in lost.items() if key not in levels]  # the rest moved into the tree
            filed.note_removals(session, photo, gone)
            self.report.removals += len(gone)

        self.saved.add(photo)
        if same is None or same.forgotten:
            self.report.added += 1
        elif (same.folder, same.name) != (folder, new[0].name):
            self.report.moved += 1
        elif same.files != merged.files or not same.online:
            self.report.changed += 1
