"""Reading photos: by id, by path, and in order."""

import json
import os
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np

from phototagger.catalog import folders
from phototagger.catalog.session import EACH, Session, as_list
from phototagger.errors import BadInput, NotFound
from phototagger.plugin_api import Ints
from phototagger.values import Photo

EPOCH = datetime(1970, 1, 1)
ORDERS = {
    "date": ("sort_time", "sort_name", "id"),
    "name": ("sort_name", "folder_id", "id"),
    "rating": ("rating", "sort_time", "sort_name", "id"),
}

_folder_path = lru_cache(maxsize=4096)(folders.as_path)


def as_seconds(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def load(session: Session, ids: Iterable[int]) -> dict[int, Photo]:
    rows = session.rows(
        f"""SELECT p.id, f.path, name, raw_name, width, height, taken, rating, online, camera, lens,
                   latitude, longitude, pixels,
                   (SELECT json_group_array(t.path) FROM decisions JOIN tags t ON t.id = tag_id
                    WHERE photo_id = p.id AND state > 0)
            FROM photos p JOIN folders f ON f.id = folder_id WHERE p.id IN {EACH}""",
        as_list(ids),
    )
    return {row[0]: _photo(*row) for row in rows}


def _photo(photo: int, folder: bytes, name: bytes, raw: bytes | None, *details: Any) -> Photo:
    width, height, taken, rating, online, camera, lens, latitude, longitude, pixels, tags = details
    return Photo(
        id=photo,
        path=_folder_path(folder) / os.fsdecode(name),
        width=width,
        height=height,
        taken=None if taken is None else EPOCH + timedelta(seconds=taken),
        rating=rating,
        tags=tuple(sorted(json.loads(tags))),
        online=bool(online),
        camera=camera,
        lens=lens,
        position=None if latitude is None else (latitude, longitude),
        raw=None if raw is None else _folder_path(folder) / os.fsdecode(raw),
        pixels=pixels,
    )


def find(session: Session, path: str | os.PathLike[str]) -> int | None:
    """Either half of a pair names it, by any route to its folder."""
    folder, name = os.path.split(os.fsencode(path))
    return (
        _at(session, "name", folder, name)
        or _at(session, "name", folder := os.path.realpath(folder or b"."), name)
        or _at(session, "raw_name", folder, name)
    )


def _at(session: Session, column: str, folder: bytes, name: bytes) -> int | None:
    found: int | None = session.value(
        f"""SELECT id FROM photos WHERE folder_id = (SELECT id FROM folders WHERE path = ?)
            AND {column} = ? AND forgotten = 0 ORDER BY online DESC, id DESC LIMIT 1""",
        *(folder, name),
    )
    return found


def require(session: Session, path: str | os.PathLike[str]) -> int:
    if (found := find(session, path)) is None:
        raise NotFound(f"{os.fspath(path)} is not in the library. Index its folder first.")
    return found


def matching(
    session: Session, where: str, parameters: Sequence[Any], order: str = "", limit: int = -1
) -> Ints:
    source = f"(SELECT id FROM photos WHERE forgotten = 0 AND {where} {order} LIMIT {limit})"
    return session.integers(["id"], source, *parameters)[0].astype(np.int64)


def order_by(sort: str, descending: bool) -> str:
    if sort not in ORDERS:
        raise BadInput(f"Photos can be sorted by {', '.join(ORDERS)}; not by “{sort}”.")
    return "ORDER BY " + ", ".join(f"{column} {'DESC' if descending else 'ASC'}" for column in ORDERS[sort])
