"""Reads one photo's files, in a worker thread, and no more of them than has changed."""

from dataclasses import dataclass, field

from phototagger.catalog import thumbnails
from phototagger.catalog.database import Database
from phototagger.catalog.records import FileRecord, PhotoRecord, Picture, Stamp
from phototagger.errors import UnreadableFile
from phototagger.indexing import identity, readings
from phototagger.indexing.grouping import Group
from phototagger.indexing.walk import reason_for
from phototagger.media.photo_file import PhotoFile
from phototagger.media.sidecar import read_sidecar
from phototagger.values import Problem


@dataclass
class Examined:
    group: Group
    known: PhotoRecord | None
    """The photo on record under these names, which it may turn out not to be."""
    originals: list[FileRecord] = field(default_factory=list)
    sidecars: list[FileRecord] = field(default_factory=list)
    picture: Picture = field(default_factory=Picture)
    thumbnail: bytes | None = None
    problems: list[Problem] = field(default_factory=list)

    def note(self, name: str, reason: str) -> None:
        self.problems.append(Problem(self.group.folder / name, reason))


def is_unchanged(group: Group, known: PhotoRecord) -> bool:
    """A photo with a problem never is: it is tried, and listed, again."""
    present = [file for file in known.files if file.present]
    return (
        known.online
        and not known.forgotten
        and known.picture.pixels is not None
        and {file.name: file.stamp for file in present} == group.files
        and not any(readings.decode(file.reading).damaged for file in present if file.fingerprint)
    )


def examine(
    database: Database, group: Group, known: PhotoRecord | None, same_pixels: bool = False
) -> Examined:
    """Files that can't be read are left out. `same_pixels` is for files that we have just written to."""
    found = Examined(group, known)
    for name, stamp in group.originals.items():
        try:
            _read_original(database, found, name, stamp, same_pixels)
        except (OSError, UnreadableFile) as error:
            found.note(name, reason_for(error))
    for name, stamp in group.sidecars.items() if found.originals else ():
        try:
            found.sidecars.append(
                FileRecord(name, stamp, None, readings.encode(read_sidecar(group.folder / name)))
            )
        except (OSError, UnreadableFile) as error:
            found.note(name, reason_for(error))
    return found


def _read_original(database: Database, found: Examined, name: str, stamp: Stamp, same_pixels: bool) -> None:
    if kept := _still_valid(found, name, stamp):
        found.originals.append(kept)
        return
    with PhotoFile(found.group.folder / name) as file:
        metadata = file.metadata()
        record = FileRecord(name, stamp, file.fingerprint(), readings.encode(metadata))
        if not found.originals:
            if picture := _picture_on_record(database, found, record, same_pixels):
                found.picture = picture
            else:
                _decode(file, found, name, is_photo=metadata.recognised)
    if metadata.damaged and not found.problems:
        found.note(name, metadata.damaged)
    found.originals.append(record)


def _still_valid(found: Examined, name: str, stamp: Stamp) -> FileRecord | None:
    """The record of an untouched original, with its picture if it is the one shown."""
    if (known := found.known) is None:
        return None
    record = next((file for file in known.originals if (file.name, file.stamp) == (name, stamp)), None)
    if record is None or readings.decode(record.reading).damaged:
        return None
    if not found.originals:
        if known.name != name or known.picture.pixels is None:
            return None
        found.picture = known.picture
    return record


def _picture_on_record(
    database: Database, found: Examined, new: FileRecord, same_pixels: bool
) -> Picture | None:
    """For a file that was only touched or moved, so that it isn't decoded again."""
    known = found.known
    if known and known.picture.pixels and (shown := known.originals[0]).name == new.name:
        if same_pixels or (shown.fingerprint, shown.stamp[:2]) == (new.fingerprint, new.stamp[:2]):
            return known.picture
        if shown.fingerprint == new.fingerprint:
            return None  # saved again at the same size: the fingerprint's samples may have missed the edit
    with database.read(committed=True) as session:
        for photo in identity.departed_with(session, found.group.folder / new.name, new.fingerprint):
            if photo.picture.pixels and photo.originals[0].fingerprint == new.fingerprint:
                return photo.picture
    return None


def _decode(file: PhotoFile, found: Examined, name: str, is_photo: bool) -> None:
    try:
        preview = file.preview()
    except UnreadableFile as error:
        if not is_photo:
            raise
        found.note(name, str(error))
    else:
        found.picture = Picture(preview.width, preview.height, thumbnails.digest(preview.jpeg))
        found.thumbnail = preview.jpeg
