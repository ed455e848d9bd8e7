"""A file's metadata as the catalogue keeps it, and a photo's details from all its files."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from phototagger.catalog.records import Details, FileRecord
from phototagger.media.keywords import Keywords
from phototagger.media.metadata import Metadata


def encode(metadata: Metadata) -> str:
    fields = vars(metadata) | {
        "keywords": {name: words for name, words in vars(metadata.keywords).items() if words} or None,
        "taken": metadata.taken and metadata.taken.isoformat(),
        "recognised": None,
    }
    return json.dumps({name: value for name, value in fields.items() if value not in (None, "")})


@lru_cache(maxsize=256)  # a merge asks for each of a photo's few files many times
def decode(reading: str) -> Metadata:
    fields = json.loads(reading)
    fields["keywords"] = Keywords(
        **{name: tuple(words) for name, words in fields.get("keywords", {}).items()}
    )
    if "taken" in fields:
        fields["taken"] = datetime.fromisoformat(fields["taken"])
    if "position" in fields:
        fields["position"] = tuple(fields["position"])
    return Metadata(**fields)


def details(files: Sequence[FileRecord]) -> Details:
    """Sidecars win, the newest first; a missing one comes last, and so takes nothing away."""
    ranked = sorted(
        files, key=lambda f: (not f.present, bool(f.fingerprint), 0 if f.fingerprint else -f.stamp.modified)
    )
    readings = [decode(file.reading) for file in ranked]
    return Details(
        taken=next((each.taken for each in readings if each.taken), None),
        rating=next((each.rating for each in readings if each.rating is not None), 0),
        camera=next((each.camera for each in readings if each.camera), ""),
        lens=next((each.lens for each in readings if each.lens), ""),
        position=next((each.position for each in readings if each.position), None),
    )
