"""Finds the photos and sidecars under a folder."""

import hashlib
import marshal
import os
import stat
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from phototagger.catalog.records import Stamp
from phototagger.media.formats import PHOTO_SUFFIXES, SIDECAR_SUFFIX
from phototagger.values import Problem

_WANTED = PHOTO_SUFFIXES | {SIDECAR_SUFFIX}
_JUNK_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin", "__macosx"}
    | {"system volume information", "lost+found"}
)


@dataclass
class Listing:
    folder: Path
    files: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """The fields of each file's `Stamp`."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def signature(self) -> bytes:
        """Equal for two listings if nothing in the folder changed between them."""
        return hashlib.sha256(marshal.dumps(sorted(self.files.items()), 2)).digest()[:16]


def is_junk_folder(name: str) -> bool:
    return name.startswith(".") or name.lower() in _JUNK_FOLDERS or name.lower().endswith(".lrdata")


def reaches(folder: Path, root: Path) -> bool:
    """Whether a walk from the root comes to a folder below it."""
    return not any(map(is_junk_folder, folder.relative_to(root).parts))


def leads_into(folder: Path, roots: Collection[Path]) -> bool:
    """Whether its path goes through a link to somewhere that has a root of its own."""
    return (target := folder.resolve()) != folder and any(map(target.is_relative_to, roots))


def is_wanted_file(name: str) -> bool:
    return name[name.rfind(".") :].lower() in _WANTED and not name.startswith(".")


def reason_for(error: Exception) -> str:
    return f"{error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)


def stamp_of(path: Path) -> Stamp | None:
    try:
        return Stamp.of(os.stat(path))
    except OSError:
        return None


def walk(top: Path, roots: Collection[Path], left_out: Collection[Path]) -> Iterator[Listing]:
    """Each folder once. A link is followed unless it leads into a root, or to where another link led."""
    waiting, reached = deque([top]), [*roots, top]
    while waiting:
        listing, subfolders = list_folder(waiting.popleft())
        yield listing
        for entry in sorted(subfolders, key=lambda entry: entry.name, reverse=True):
            folder = Path(entry.path)
            if folder in left_out:
                continue
            if entry.is_symlink():
                target = folder.resolve()
                if any(target.is_relative_to(other) or other.is_relative_to(target) for other in reached):
                    continue
                if any(target.is_relative_to(other) for other in left_out):
                    continue
                reached.append(target)
            waiting.appendleft(folder)


def list_folder(folder: Path) -> tuple[Listing, list[os.DirEntry[str]]]:
    listing, subfolders = Listing(folder), []
    try:
        with os.scandir(folder) as scan:
            entries = list(scan)
    except OSError as error:
        listing.problems.append(Problem(folder, f"The folder can't be read. {reason_for(error)}"))
        return listing, []
    for entry in entries:
        try:
            if entry.is_dir():
                if not is_junk_folder(entry.name):
                    subfolders.append(entry)
            elif is_wanted_file(entry.name) and stat.S_ISREG((status := entry.stat()).st_mode):
                listing.files[entry.name] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        except OSError as error:
            if is_wanted_file(entry.name):
                listing.problems.append(Problem(Path(entry.path), reason_for(error)))
    return listing, subfolders
