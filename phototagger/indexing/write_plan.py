"""Decides which of a photo's files get which keywords. It touches nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os.path import splitext
from pathlib import Path

from phototagger import names
from phototagger.catalog.filed import Standing
from phototagger.catalog.records import FileRecord, Stamp
from phototagger.indexing.examine import Examined
from phototagger.indexing.grouping import is_camera_raw, role, suffix
from phototagger.indexing.merge import keywords_in
from phototagger.media.formats import EMBEDDABLE_SUFFIXES, SIDECAR_SUFFIX
from phototagger.media.keywords import Keywords, combine
from phototagger.values import FileEdit


@dataclass(frozen=True)
class Write:
    edit: FileEdit
    wanted: list[str]
    masked: list[str]
    """For a sidecar: what it records as removed from the originals."""
    expect: Stamp | None


@dataclass(frozen=True)
class Plan:
    """Every file that is written ends up with just the photo's tags, so no program finds a stale list."""

    found: Examined
    standings: Mapping[str, Standing]
    sidecar_style: str

    def embeddable(self) -> list[FileRecord]:
        return [file for file in self.found.originals if suffix(file.name) in EMBEDDABLE_SUFFIXES]

    def inside(self, files: Iterable[FileRecord]) -> list[Write]:
        return [write for file in files if (write := self._write(file.name, keywords_in(file), file.stamp))]

    def beside(self, embedded: Iterable[FileRecord] = ()) -> list[Write]:
        """The sidecars to write, once the `embedded` originals have been."""
        group = self.found.group
        untouched = [file for file in self.found.originals if file not in embedded]
        inside = [keywords_in(file) for file in untouched]
        held = {key: path for file in inside for key, path in combine([file]).items()} | combine(inside)
        masked = [path for key, path in held.items() if key not in self._wanted]

        readable = {file.name: keywords_in(file) for file in self.found.sidecars}
        targets: dict[str, Stamp | None] = {
            name: stamp for name, stamp in group.sidecars.items() if name in readable or not stamp.size
        }
        if (
            untouched
            and not self._has_sidecar(last := untouched[-1])
            and (targets or self._differs(untouched))
        ):
            targets[self._new_sidecar(last.name)] = None
        writes = (self._write(name, readable.get(name), stamp, masked) for name, stamp in targets.items())
        return list(filter(None, writes))

    def keys_touched(self) -> set[str]:
        """Every keyword that any of these writes can put into or take out of a file."""
        held = [combine([keywords_in(file)]).keys() for file in self.found.originals + self.found.sidecars]
        unwritten = {key for key, each in self.standings.items() if (each.state > 0) != each.in_files}
        return unwritten.union(*(keys - self._wanted.keys() for keys in held))

    @property
    def _wanted(self) -> dict[str, str]:
        return {key: each.path for key, each in sorted(self.standings.items()) if each.state > 0}

    def _spelt(self, held: Mapping[str, str]) -> list[str]:
        """A file keeps its own spelling of a keyword, unless the user has changed that."""
        wanted = self._wanted.items()
        return [path if self.standings[key].dirty else held.get(key, path) for key, path in wanted]

    def _differs(self, files: Iterable[FileRecord]) -> bool:
        held = (combine([keywords_in(file)]) for file in files)
        return any(set(self._spelt(each)) != set(each.values()) for each in held)

    def _write(
        self, name: str, keywords: Keywords | None, stamp: Stamp | None, masked: Iterable[str] = ()
    ) -> Write | None:
        held = combine([replace(keywords, removed=())]) if keywords else {}
        wanted, masked = self._spelt(held), list(masked)
        was_masked = set(map(names.fold, keywords.removed)) if keywords else set()
        added = tuple(path for path in wanted if path not in held.values())
        removed = {names.fold(path): path for path in masked if names.fold(path) not in was_masked}
        removed |= {key: path for key, path in held.items() if path not in wanted}
        if keywords and not added and not removed and was_masked <= set(map(names.fold, masked)):
            return None
        return Write(
            FileEdit(Path(self.found.group.folder, name), added, tuple(removed.values())),
            wanted,
            masked,
            stamp,
        )

    def _has_sidecar(self, original: FileRecord) -> bool:
        roles = set(map(role, self.found.group.sidecars))
        return bool(roles & {SIDECAR_SUFFIX, role(original.name) + SIDECAR_SUFFIX})

    def _new_sidecar(self, original: str) -> str:
        short = self.sidecar_style == "short" or (self.sidecar_style == "auto" and is_camera_raw(original))
        return (splitext(original)[0] if short and self.found.group.owns_stem else original) + SIDECAR_SUFFIX
