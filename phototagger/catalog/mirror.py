"""The catalogue as arrays indexed by id, kept current by reading only the rows that changed."""

import threading
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phototagger import names
from phototagger.catalog.database import Database
from phototagger.catalog.schema import REJECTED
from phototagger.catalog.session import Session
from phototagger.plugin_api import Bools, Floats, Ints

__all__ = ["REJECTED", "DecisionColumns", "Mirror", "PhotoColumns", "State", "TagColumns"]


@dataclass(frozen=True, eq=False)
class PhotoColumns:
    alive: Bools = field(default_factory=lambda: np.zeros(1, bool))
    pixels: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    """Identifies the thumbnail, so identical copies share it; 0 for none."""
    folder: Ints = field(default_factory=lambda: np.full(1, -1, np.int32))
    time: Floats = field(default_factory=lambda: np.full(1, np.nan))
    position: Floats = field(default_factory=lambda: np.full((1, 2), np.nan))


@dataclass(frozen=True, eq=False)
class TagColumns:
    path: NDArray[np.object_] = field(default_factory=lambda: np.full(1, "", object))
    parent: Ints = field(default_factory=lambda: np.full(1, -1, np.int32))
    listed: Bools = field(default_factory=lambda: np.zeros(1, bool))
    """In the user's tree. The others were deleted, renamed away, only asked about, or are starters."""
    learnable: Bools = field(default_factory=lambda: np.zeros(1, bool))


@dataclass(frozen=True, eq=False)
class DecisionColumns:
    """Every pair ever decided, sorted by tag and then photo."""

    photo: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    tag: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    state: Ints = field(default_factory=lambda: np.zeros(0, np.int8))
    """An `Origin`, `REJECTED`, or 0 for unknown again."""
    revision: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(frozen=True, eq=False)
class State:
    """Immutable; a part that didn't change is the same object as in the state before."""

    revision: int = -1
    photos: PhotoColumns = field(default_factory=PhotoColumns)
    tags: TagColumns = field(default_factory=TagColumns)
    decisions: DecisionColumns = field(default_factory=DecisionColumns)

    def with_parents(self, chosen: Bools, origin: Ints | None = None) -> tuple[Ints, Ints, Ints]:
        """The photo, tag and origin of the chosen decisions and of all that they imply, each pair once."""
        photo, tag = self.decisions.photo[chosen].astype(np.int64), self.decisions.tag[chosen]
        rest = photo << 3 | (self.decisions.state[chosen] if origin is None else origin)
        levels = []
        while True:
            levels.append(tag.astype(np.int64) << 35 | rest)
            nested = self.tags.parent[tag] >= 0
            if not nested.any():
                break
            tag, rest = self.tags.parent[tag[nested]], rest[nested]
        packed = np.sort(np.concatenate(levels))
        packed = packed[np.diff(packed >> 3, append=-1) != 0]  # the last of each pair has the highest origin
        return (packed >> 3 & 0xFFFFFFFF).astype(np.int32), (packed >> 35).astype(np.int32), packed & 7


class Mirror:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._state = State()
        self._lock = threading.Lock()

    def current(self) -> State:
        """The last committed state, whichever process wrote it."""
        with self._lock, self._database.read(committed=True) as session:
            old = self._state
            if (revision := session.revision) != old.revision:
                self._state = State(
                    revision,
                    _photos(session, old.photos, old.revision),
                    _tags(session, old.tags, old.revision),
                    _decisions(session, old.decisions, old.revision),
                )
            return self._state


def _patched(column: NDArray[Any], ids: Ints, values: Any) -> NDArray[Any]:
    """Row 0 is never used, so it holds the value for "nothing here"."""
    missing = max(0, int(ids.max()) + 1 - len(column))
    patched = np.concatenate([column, np.repeat(column[:1], missing, axis=0)])
    patched[ids] = values
    return patched


def _photos(session: Session, old: PhotoColumns, since: int) -> PhotoColumns:
    ids, alive, pixels, folder, time, latitude, longitude = session.columns(
        ["id", "NOT forgotten", "ifnull(pixels, 0)", "folder_id", "taken", "latitude", "longitude"],
        "photos WHERE revision > ?",
        since,
    )
    if not ids:
        return old
    rows = np.array(ids)
    return PhotoColumns(
        _patched(old.alive, rows, alive),
        _patched(old.pixels, rows, pixels),
        _patched(old.folder, rows, folder),
        _patched(old.time, rows, np.array(time, float)),
        _patched(old.position, rows, np.array([latitude, longitude], float).T),
    )


def _tags(session: Session, old: TagColumns, since: int) -> TagColumns:
    ids, paths, parents, listed = session.columns(
        ["id", "path", "ifnull(parent_id, -1)", "listed"], "tags WHERE revision > ?", since
    )
    if not ids:
        return old
    rows = np.array(ids)
    return TagColumns(
        _patched(old.path, rows, paths),
        _patched(old.parent, rows, parents),
        _patched(old.listed, rows, listed),
        _patched(old.learnable, rows, [not names.is_machine_made(path) for path in paths]),
    )


def _decisions(session: Session, old: DecisionColumns, since: int) -> DecisionColumns:
    photo, tag, state, revision = session.integers(
        ["photo_id", "tag_id", "state", "revision"], "decisions WHERE revision > ?", since
    )
    if not len(photo):
        return old
    keys = np.concatenate([tag << 32 | photo, old.tag.astype(np.int64) << 32 | old.photo])
    keys, newest = np.unique(keys, return_index=True)
    return DecisionColumns(
        (keys & 0xFFFFFFFF).astype(np.int32),
        (keys >> 32).astype(np.int32),
        np.concatenate([state.astype(np.int8), old.state])[newest],
        np.concatenate([revision, old.revision])[newest],
    )
