"""`library.folders`: where the photos are."""

from collections.abc import Iterator
from pathlib import Path

from phototagger import names
from phototagger.catalog import folders
from phototagger.errors import BadInput, NotFound
from phototagger.library.parts import Face, PathLike
from phototagger.values import Changes, Folder


class Folders(Face):
    """Nothing here touches the disk, and all of it can be undone."""

    def __iter__(self) -> Iterator[Folder]:
        """Each parent directly before its subfolders."""
        with self._parts.database.read() as session:
            return iter(folders.tree(session))

    def remove(self, folder: PathLike) -> Changes:
        """Take it out of the library. Adding it again brings back its tags and decisions."""
        with self._parts.edit(f"Remove the folder “{_name(folder)}”") as (step, changes):
            folders.remove(step, self._known_as(folder))
        return changes

    def relocate(self, old: PathLike, new: PathLike) -> Changes:
        """Say where a folder is now. The next scan brings its photos online."""
        source, target = self._known_as(old), Path(new).expanduser().resolve()
        if not target.is_dir():
            raise NotFound(f"There is no folder {target}.")
        if target.is_relative_to(source):
            raise BadInput(f"{target} is inside {source}. A scan finds photos that moved within a folder.")
        with self._parts.edit(f"Relocate the folder “{_name(old)}”") as (step, changes):
            folders.relocate(step, source, target)
        return changes

    def forget_missing(self, folder: PathLike | None = None) -> Changes:
        """Take the offline photos, of one folder or of all, out of the library."""
        with self._parts.edit("Forget missing photos") as (step, changes):
            folders.forget_offline(step, None if folder is None else self._known_as(folder))
        return changes

    def _known_as(self, folder: PathLike) -> Path:
        """A folder that a scan reached through a link is on record under the link's path."""
        path = Path(folder).expanduser().absolute()
        with self._parts.database.read() as session:
            return path if folders.within(session, path) else path.resolve()


def _name(folder: PathLike) -> str:
    return names.printable(Path(folder).name)
