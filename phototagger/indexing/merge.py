"""The three-way merge: a photo's files now, against what each held when last read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from phototagger import names
from phototagger.catalog.records import FileRecord
from phototagger.indexing import readings
from phototagger.indexing.grouping import role
from phototagger.media.keywords import Keywords, combine


@dataclass(frozen=True)
class Merge:
    """Keywords are given by their folded path."""

    files: list[FileRecord]
    """What to remember: the files now, then those that are missing."""
    held: dict[str, str]
    """What a library that had never seen the photo would read."""
    added: dict[str, str]
    removed: set[str]


def merge(old: Sequence[FileRecord], new: Sequence[FileRecord]) -> Merge:
    """A missing or unparsable file removes nothing. A removal from one file beats unchanged copies."""
    missing = list(old)
    pairs = [(_take_baseline(file, missing, new), file) for file in new]
    held = combine(map(keywords_in, new))
    if not old:
        return Merge(list(new), held, held, set())

    files = [_remembering(baseline, file) for baseline, file in pairs]
    files += [file._replace(present=False) for file in missing]
    before, after = combine(map(keywords_in, old)), combine(map(keywords_in, files))
    held_before = combine(keywords_in(file) for file in old if file.present)
    masked = {names.fold(path) for file in old for path in keywords_in(file).removed}

    added: dict[str, str] = {}
    gained: set[str] = set()
    removed = before.keys() - after.keys()
    for (baseline, _), file in zip(pairs, files, strict=False):
        now = combine([keywords_in(file)])
        if baseline is None:
            added |= {key: path for key, path in now.items() if key in after and key not in before}
            continue
        then = combine([keywords_in(baseline)])
        fresh = {
            key: path for key, path in now.items() if key not in then and (key in after or key in masked)
        }
        added |= {key: path for key, path in fresh.items() if key not in held_before}
        gained |= fresh.keys()
        removed |= then.keys() - now.keys()
    return Merge(files, held, added, removed - gained)


def keywords_in(file: FileRecord) -> Keywords:
    return readings.decode(file.reading).keywords


def _take_baseline(file: FileRecord, old: list[FileRecord], new: Sequence[FileRecord]) -> FileRecord | None:
    """The record under the same name or else, since photos get renamed, in the same role."""
    claimed = {other.name for other in new} - {file.name}
    fitting = [each for each in old if role(each.name) == role(file.name) and each.name not in claimed]
    if not fitting:
        return None
    old.remove(baseline := max(fitting, key=lambda each: each.name == file.name))
    return baseline


def _remembering(baseline: FileRecord | None, file: FileRecord) -> FileRecord:
    """A file with damaged metadata goes on record with the keywords that it had."""
    metadata = readings.decode(file.reading)
    if baseline and metadata.damaged:
        return file._replace(reading=readings.encode(replace(metadata, keywords=keywords_in(baseline))))
    return file
