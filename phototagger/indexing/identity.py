"""Recognises a photo through renames, moves, new mount paths and rewrites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from phototagger.catalog import records
from phototagger.catalog.records import FileRecord, PhotoRecord, Picture
from phototagger.catalog.session import Session
from phototagger.errors import UnreadableFile
from phototagger.indexing import readings
from phototagger.indexing.grouping import role
from phototagger.indexing.walk import stamp_of
from phototagger.media.photo_file import PhotoFile


@dataclass
class Identity:
    same: PhotoRecord | None = None
    """None for a new photo."""
    absorbed: list[PhotoRecord] = field(default_factory=list)
    """A photo whose only file has become the other half of this pair."""
    split_from: list[PhotoRecord] = field(default_factory=list)
    """A pair that one of these files has left."""
    by_name_only: bool = False
    """The pixels differ, so the old ones may yet turn up under another name."""


def identify(session: Session, folder: Path, originals: Sequence[FileRecord], picture: Picture) -> Identity:
    identity = Identity()
    paths = [folder / file.name for file in originals]
    for file, path in zip(originals, paths, strict=True):
        pixels = picture.pixels if file is originals[0] else None
        photo, certain = _owner(session, path, file, pixels)
        if photo is None or (identity.same and photo.id == identity.same.id):
            identity.by_name_only &= not certain
        elif _stays_behind(photo, file, paths):
            identity.split_from.append(photo)
        elif identity.same:
            identity.absorbed.append(photo)
        else:
            identity.same, identity.by_name_only = photo, not certain
    return identity


def departed_with(session: Session, path: Path, fingerprint: bytes | None) -> Iterator[PhotoRecord]:
    """The photos that had this file and no longer do. A copy whose source is still there is not a move."""
    for photo in _likeliest_first(records.with_fingerprint(session, fingerprint), path):
        if not any(
            _is_in_place(photo, file, path) for file in photo.files if file.fingerprint == fingerprint
        ):
            yield photo


def _owner(
    session: Session, path: Path, file: FileRecord, pixels: int | None
) -> tuple[PhotoRecord | None, bool]:
    """The photo that this file belongs to, and whether its content says so."""
    here = _likeliest_first(records.named(session, path.parent, path.name), path)
    for photo in here:
        if any(old.fingerprint == file.fingerprint for old in photo.files):
            return photo, True
    if photo_elsewhere := next(departed_with(session, path, file.fingerprint), None):
        return photo_elsewhere, True
    for photo in _likeliest_first(records.with_pixels(session, pixels), path):
        old_path = photo.folder / photo.name
        if photo.files and (old_path == path or stamp_of(old_path) is None):
            return photo, True
    for photo in here:
        if photo.online >= photo.forgotten and not _taken_at_another_time(photo, file):
            return photo, False
    return None, False


def _taken_at_another_time(photo: PhotoRecord, file: FileRecord) -> bool:
    """Cameras reuse names. An editor that saves in place keeps the capture time, or drops it."""
    taken = readings.decode(file.reading).taken
    known = {readings.decode(old.reading).taken for old in photo.files} - {None}
    return bool(taken and known and taken not in known)


def _stays_behind(photo: PhotoRecord, leaving: FileRecord, paths: Sequence[Path]) -> bool:
    """Whether the photo has another original that is still where it was, and isn't one of `paths`."""
    others = [old for old in photo.originals if role(old.name) != role(leaving.name)]
    return any(photo.folder / old.name not in paths and _is_in_place(photo, old, *paths) for old in others)


def _is_in_place(photo: PhotoRecord, file: FileRecord, *found_at: Path) -> bool:
    path = photo.folder / file.name
    if (stamp := stamp_of(path)) is None or stamp.size != file.stamp.size:
        return False
    try:
        if any(_is_another_route(new, path) for new in found_at):
            return False
        if stamp == file.stamp:
            return True
        with PhotoFile(path) as there:
            return there.fingerprint() == file.fingerprint
    except (OSError, UnreadableFile):
        return False


def _is_another_route(new: Path, old: Path) -> bool:
    """The old path still finds a file whose folder is now a link or, on some disks, whose case changed."""
    if new.name.casefold() != old.name.casefold():
        return False
    return str(new.parent.resolve()).casefold() == str(old.parent.resolve()).casefold() and new.samefile(old)


def _likeliest_first(photos: list[PhotoRecord], path: Path) -> list[PhotoRecord]:
    """Identical copies that move together are told apart by how much of their paths they keep."""

    def kept(photo: PhotoRecord) -> int:
        ends = zip(reversed(photo.folder.parts), reversed(path.parent.parts), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], ends)))

    return sorted(photos, key=lambda p: (p.forgotten, p.name != path.name, -kept(p), not p.online, -p.id))
