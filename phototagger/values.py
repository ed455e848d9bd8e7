"""The immutable values that a `Library` hands out."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Photo:
    id: int
    path: Path
    """Of a RAW+JPEG pair, the JPEG."""
    width: int
    height: int
    taken: datetime | None
    rating: int
    tags: tuple[str, ...]
    online: bool
    camera: str
    lens: str
    position: tuple[float, float] | None
    raw: Path | None
    """The RAW half of a pair."""
    pixels: int | None
    """Changes when the thumbnail does; None if the picture can't be decoded."""


@dataclass(frozen=True, slots=True)
class Match:
    photo: Photo
    score: float
    burst: tuple[Photo, ...] = ()
    """With `fold_bursts`, the other photos that this one stands for."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    photo: Photo
    tag: str
    confidence: float
    burst: tuple[Photo, ...] = ()
    """With `fold_bursts`, the other photos that a decision should cover."""


@dataclass(frozen=True, slots=True)
class Keyword:
    path: str
    photos: int
    """How many photos have it or one of its children."""
    synonyms: tuple[str, ...] = ()
    exported: bool = True


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    photos: int
    """Counting subfolders."""
    offline: int
    is_root: bool


@dataclass(frozen=True, slots=True)
class SavedSearch:
    name: str
    query: str = ""
    description: str = ""
    """If given, the photos that match `query` are ranked by it."""


@dataclass(frozen=True, slots=True)
class Problem:
    path: Path
    reason: str


@dataclass(frozen=True, slots=True)
class Removal:
    """A keyword that another program took off a photo."""

    photo: Photo
    tag: str


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    done: int
    total: int
    """0 while unknown."""


@dataclass
class Changes:
    """What differs between two revisions of a library. False if nothing does."""

    revision: int = 0
    label: str = ""
    """The undo step, when the changes come from an edit, `undo` or `redo`."""
    photos: frozenset[int] = frozenset()
    """The ids of photos that came, went, or changed in their tags, rejections or details."""
    tags: frozenset[str] = frozenset()
    """The keywords that came, went, were edited, or were decided on for some photo."""
    listing: bool = False
    """Photos came, went, moved or changed in their details."""
    other: bool = False
    """Anything did, so folders, saved searches, settings, problems and the undo history may have too."""

    def __bool__(self) -> bool:
        return self.other


@dataclass(frozen=True, slots=True)
class Status:
    photos: int
    offline: int
    tagged: int
    unwritten: int
    problems: int
    removals: int
    undo: str | None
    """The label of the step that `undo` would take back."""
    redo: str | None


@dataclass(slots=True)
class IndexReport:
    added: int = 0
    changed: int = 0
    moved: int = 0
    offline: int = 0
    """Photos that went offline in this scan."""
    removals: int = 0
    """Keywords that other programs had taken off."""
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class FileEdit:
    path: Path
    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass(slots=True)
class WriteReport:
    edits: list[FileEdit] = field(default_factory=list)
    """The files written or, in a dry run, to be written."""
    problems: list[Problem] = field(default_factory=list)
    """Their photos stay unwritten."""
    not_embedded: list[Problem] = field(default_factory=list)
    """Originals whose keywords went to a sidecar instead, and why."""
