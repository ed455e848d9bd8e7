"""Decisions as they stand against the files: what came in from them, and what is still to be written."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from phototagger.catalog import tags
from phototagger.catalog.schema import UNKNOWN, UNWRITTEN
from phototagger.catalog.session import EACH, Session, as_list
from phototagger.plugin_api import Ints, Origin


class Standing(NamedTuple):
    tag: int
    path: str
    state: int
    in_files: bool
    dirty: bool


def of_photo(session: Session, photo: int) -> dict[str, Standing]:
    """By the tag's key."""
    rows = session.rows(
        """SELECT key, id, path, state, in_files, dirty FROM decisions JOIN tags ON id = tag_id
           WHERE photo_id = ?""",
        photo,
    )
    return {key: Standing(*standing) for key, *standing in rows}


def take_in(
    session: Session, photo: int, held: Mapping[str, str], added: Mapping[str, str], removed: Collection[str]
) -> dict[str, int]:
    """Note what the files now hold, and apply other programs' edits. Returns the ids of the tags lost."""
    standings, lost = of_photo(session, photo), {}
    for key, path in {**{key: old.path for key, old in standings.items()}, **added, **held}.items():
        old = standings.get(key) or Standing(0, path, UNKNOWN, False, False)
        state = old.state
        if key in added and state <= 0 and not old.dirty:
            state = Origin.FILE
        elif key in removed and state > 0 and not old.dirty:
            state = UNKNOWN
            lost[key] = old.tag
        if (state, key in held) == (old.state, old.in_files):
            continue
        tag = tags.from_file(session, held.get(key) or added.get(key) or path, listed=state > 0)
        session.run(
            """INSERT INTO decisions VALUES (?, ?, ?, ?, 0, ?) ON CONFLICT DO UPDATE
               SET state = excluded.state, in_files = excluded.in_files,
                   revision = iif(state = excluded.state, revision, excluded.revision)""",
            *(tag, photo, state, key in held, session.revision),
        )
        if old.tag and state > 0:
            session.run("DELETE FROM removals WHERE photo_id = ? AND tag_id = ?", photo, tag)
    return lost


def inherit(session: Session, heir: int, source: int) -> None:
    """When a pair splits or forms. Having a tag beats a rejection, which beats not knowing."""
    session.run(
        """INSERT INTO decisions SELECT tag_id, ?1, state, 0, dirty, ?2 FROM decisions WHERE photo_id = ?3
           ON CONFLICT DO UPDATE SET state = excluded.state, revision = ?2
           WHERE state = 0 OR (state < 0 AND excluded.state > 0)""",
        *(heir, session.revision, source),
    )


def unwritten(session: Session) -> Ints:
    source = f"photos WHERE NOT forgotten AND id IN (SELECT photo_id FROM decisions WHERE {UNWRITTEN})"
    return session.integers(["id"], source)[0]


def with_sidecars(session: Session, suffixes: Iterable[str]) -> Ints:
    source = """photos WHERE NOT forgotten AND online
                AND id IN (SELECT photo_id FROM files WHERE fingerprint IS NULL AND present)
                AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(search, value || '/'))"""
    return session.integers(["id"], source, as_list(suffixes))[0]


def begin_write(session: Session, photo: int, keys: Iterable[str]) -> None:
    """Until `end_write`, these count as unwritten, and no scan takes our write for an outside edit."""
    session.run(
        f"""UPDATE decisions SET dirty = 1
            WHERE photo_id = ? AND +tag_id IN (SELECT id FROM tags WHERE key IN {EACH})""",
        *(photo, as_list(keys)),
    )


def end_write(session: Session, photos: Iterable[int]) -> None:
    session.run(f"UPDATE decisions SET dirty = 0 WHERE dirty AND photo_id IN {EACH}", as_list(photos))


def note_removals(session: Session, photo: int, lost: Iterable[int]) -> None:
    session.run_many("INSERT OR IGNORE INTO removals VALUES (?, ?)", ((photo, tag) for tag in lost))


def removals(session: Session) -> list[tuple[int, str]]:
    """The photo and keyword of each outside removal that still stands."""
    return session.rows(
        """SELECT photo_id, t.path FROM removals CROSS JOIN decisions USING (photo_id, tag_id)
           JOIN tags t ON t.id = tag_id JOIN photos p ON p.id = photo_id
           WHERE state = 0 AND NOT forgotten ORDER BY t.key, photo_id"""
    )


def dismiss_removals(session: Session) -> None:
    session.run("DELETE FROM removals")
