"""What scans store: each photo's place, picture and files, and what those files held."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from phototagger.catalog import folders, photos
from phototagger.catalog.session import EACH, Session, as_list


class Stamp(NamedTuple):
    size: int
    modified: int
    touched: int
    """The inode's change time, which betrays an edit that kept the size and modification time."""

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class FileRecord(NamedTuple):
    name: str
    stamp: Stamp
    fingerprint: bytes | None
    """None for a sidecar."""
    reading: str
    present: bool = True
    """An absent file is remembered, so that its return isn't taken for an edit."""


class Picture(NamedTuple):
    width: int = 0
    height: int = 0
    pixels: int | None = None


class Details(NamedTuple):
    taken: datetime | None
    rating: int
    camera: str
    lens: str
    position: tuple[float, float] | None


@dataclass
class PhotoRecord:
    id: int
    folder: Path
    name: str
    picture: Picture
    online: bool
    forgotten: bool
    revision: int
    files: list[FileRecord] = field(default_factory=list)

    @property
    def originals(self) -> list[FileRecord]:
        return [file for file in self.files if file.fingerprint and file.present]


def _select(session: Session, condition: str, *parameters: object) -> list[PhotoRecord]:
    found: dict[int, PhotoRecord] = {}
    for row in session.rows(
        f"""SELECT p.id, d.path, p.name, width, height, pixels, online, forgotten, revision,
                   f.name, size, modified, touched, fingerprint, reading, present
            FROM photos p JOIN folders d ON d.id = folder_id JOIN files f ON photo_id = p.id
            WHERE {condition} ORDER BY p.id, f.rowid""",
        *parameters,
    ):
        if row[0] not in found:
            place = folders.as_path(row[1]), os.fsdecode(row[2])
            found[row[0]] = PhotoRecord(
                row[0], *place, Picture(*row[3:6]), bool(row[6]), bool(row[7]), row[8]
            )
        file = FileRecord(os.fsdecode(row[9]), Stamp(*row[10:13]), row[13], row[14], bool(row[15]))
        found[row[0]].files.append(file)
    return list(found.values())


def by_id(session: Session, ids: Iterable[int]) -> list[PhotoRecord]:
    return _select(session, f"p.id IN {EACH}", as_list(ids))


def in_folder(session: Session, folder: Path) -> list[PhotoRecord]:
    return _select(session, "d.path = ?", os.fsencode(folder))


def named(session: Session, folder: Path, name: str) -> list[PhotoRecord]:
    return _select(
        session,
        """p.id IN (SELECT id FROM photos WHERE folder_id = ?1 AND name = ?2
                    UNION ALL SELECT id FROM photos WHERE folder_id = ?1 AND raw_name = ?2)""",
        *(folders.find(session, folder), os.fsencode(name)),
    )


def places(session: Session, ids: Iterable[int]) -> list[tuple[int, Path]]:
    """Each photo's id and folder, a folder at a time."""
    rows = session.rows(
        f"""SELECT p.id, path FROM photos p JOIN folders d ON d.id = folder_id
            WHERE p.id IN {EACH} ORDER BY 2, 1""",
        as_list(ids),
    )
    return [(photo, folders.as_path(folder)) for photo, folder in rows]


def with_fingerprint(session: Session, fingerprint: bytes | None) -> list[PhotoRecord]:
    return _select(session, "p.id IN (SELECT photo_id FROM files WHERE fingerprint = ?)", fingerprint)


def with_pixels(session: Session, pixels: int | None) -> list[PhotoRecord]:
    return _select(session, "pixels = ?", pixels)


def save(
    session: Session,
    photo: int | None,
    folder: Path,
    files: list[FileRecord],
    picture: Picture,
    details: Details,
) -> int:
    """Store a photo as online. Its first present original is the one shown; a second is its RAW."""
    shown, *raw = [file for file in files if file.fingerprint and file.present]
    taken = photos.as_seconds(details.taken) if details.taken else None
    latitude, longitude = details.position or (None, None)
    row = {
        "folder_id": folders.ensure(session, folder),
        "name": os.fsencode(shown.name),
        "raw_name": os.fsencode(raw[0].name) if raw else None,
        "search": "".join(f"{folders.searchable(file.name)}/" for file in (shown, *raw)),
        "sort_name": re.sub(r"\d+", lambda digits: digits[0].zfill(8), folders.searchable(shown.name)),
        "sort_time": shown.stamp.modified / 1e9 if taken is None else taken,
        **picture._asdict(),
        "taken": taken,
        "rating": details.rating,
        "camera": details.camera,
        "lens": details.lens,
        "latitude": latitude,
        "longitude": longitude,
        "online": 1,
        "forgotten": 0,
    }
    columns, marks = ", ".join(row), ", ".join("?" * len(row))
    if photo is None:
        sql = f"INSERT INTO photos (revision, {columns}) VALUES (?, {marks})"
        photo = session.run(sql, session.revision, *row.values()).lastrowid or 0
    else:
        _unsign_folders_of(session, [photo])
        session.run(
            f"""UPDATE photos SET (revision, {columns}) = (?, {marks})
                WHERE id = ? AND ({columns}) IS NOT ({marks})""",
            *(session.revision, *row.values(), photo, *row.values()),
        )
        session.run("DELETE FROM files WHERE photo_id = ?", photo)
    session.run_many(
        "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((photo, os.fsencode(f.name), *f.stamp, f.fingerprint, f.reading, f.present) for f in files),
    )
    return photo


def dissolve(session: Session, photo: int) -> None:
    """For a photo whose files have become part of another. No undo brings it back."""
    _unsign_folders_of(session, [photo])
    session.run("UPDATE photos SET forgotten = 2, revision = ? WHERE id = ?", session.revision, photo)
    session.run("DELETE FROM files WHERE photo_id = ?", photo)


def set_offline(session: Session, revisions: Mapping[int, int]) -> int:
    """Only those still at the revision given: another scan may have found the others since."""
    by_revision = defaultdict(list)
    for photo, revision in revisions.items():
        by_revision[revision].append(photo)
    sql = f"UPDATE photos SET online = 0, revision = ? WHERE +revision = ? AND id IN {EACH}"
    return sum(
        session.run(sql, session.revision, old, as_list(ids)).rowcount for old, ids in by_revision.items()
    )


def online_in(session: Session, folder: Path) -> dict[int, int]:
    """Their ids and revisions."""
    source = "photos WHERE folder_id = ? AND online AND NOT forgotten"
    return dict(zip(*session.columns(["id", "revision"], source, folders.find(session, folder)), strict=True))


def _unsign_folders_of(session: Session, ids: Collection[int]) -> None:
    session.run(
        f"""UPDATE folders SET signature = NULL
            WHERE signature IS NOT NULL AND id IN (SELECT folder_id FROM photos WHERE id IN {EACH})""",
        as_list(ids),
    )
