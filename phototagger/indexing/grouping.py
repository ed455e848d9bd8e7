"""Which of a folder's files make one photo."""

from collections import defaultdict
from dataclasses import dataclass, field
from os.path import splitext
from pathlib import Path

from phototagger.catalog.records import Stamp
from phototagger.indexing.walk import Listing
from phototagger.media.formats import JPEG_SUFFIXES, PHOTO_SUFFIXES, RAW_SUFFIXES, SIDECAR_SUFFIX


@dataclass
class Group:
    folder: Path
    originals: dict[str, Stamp]
    """One file, or a JPEG and then its RAW."""
    sidecars: dict[str, Stamp] = field(default_factory=dict)
    owns_stem: bool = True
    """False if IMG.xmp would belong to another photo with the same stem."""

    @property
    def files(self) -> dict[str, Stamp]:
        return self.originals | self.sidecars


def suffix(name: str) -> str:
    return splitext(name)[1].lower()


def is_sidecar(name: str) -> bool:
    return suffix(name) == SIDECAR_SUFFIX


def is_camera_raw(name: str) -> bool:
    return suffix(name) in RAW_SUFFIXES and suffix(name) != ".dng"


def role(name: str) -> str:
    """What a file is to its photo. A rename doesn't change it."""
    if is_sidecar(name):
        inner = splitext(name)[0]
        return (role(inner) if suffix(inner) in PHOTO_SUFFIXES else "") + SIDECAR_SUFFIX
    return "raw" if suffix(name) in RAW_SUFFIXES else "image"


def group(listing: Listing) -> list[Group]:
    stamps = {name: Stamp(*listing.files[name]) for name in sorted(listing.files)}
    by_stem = defaultdict(list)
    for name in stamps:
        if not is_sidecar(name):
            by_stem[splitext(name)[0]].append(name)

    groups: list[Group] = []
    owners: dict[str, Group] = {}
    for stem, names in by_stem.items():
        for rank, members in enumerate(_photos_of_one_stem(names)):
            groups.append(
                Group(listing.folder, {name: stamps[name] for name in members}, owns_stem=rank == 0)
            )
            owners |= dict.fromkeys(members, groups[-1])
            owners.setdefault(stem, groups[-1])

    in_any_case = {name.casefold(): owner for name, owner in reversed(owners.items())}
    for name in filter(is_sidecar, stamps):
        named = splitext(name)[0]
        if owner := owners.get(named) or in_any_case.get(named.casefold()):
            owner.sidecars[name] = stamps[name]
    return groups


def _photos_of_one_stem(names: list[str]) -> list[list[str]]:
    """The first is the one that Adobe's IMG.xmp describes."""
    if len(names) == 1:
        return [names]
    first, *rest = sorted(
        names, key=lambda name: (not is_camera_raw(name), role(name) != "raw", not _is_jpeg(name))
    )
    jpeg = next(filter(_is_jpeg, rest), None) if role(first) == "raw" else None
    return [[jpeg, first] if jpeg else [first], *([name] for name in rest if name != jpeg)]


def _is_jpeg(name: str) -> bool:
    return suffix(name) in JPEG_SUFFIXES
