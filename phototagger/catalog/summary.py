"""Questions about the library as a whole: what changed, and how much there is."""

import json
import os
from collections.abc import Iterator

from phototagger.catalog import filed, journal, problems
from phototagger.catalog.session import EACH, Session, as_list
from phototagger.plugin_api import Ints
from phototagger.values import Changes, Status


def changes_of(session: Session, label: str) -> Changes:
    """Of the transaction under way."""
    before = session.revision - 1
    return changes_since(session, before, label) if session.has_changes else Changes(before)


def changes_since(session: Session, revision: int, label: str = "") -> Changes:
    (decided,) = session.integers(["photo_id"], "decisions WHERE revision > ?", revision)
    (listed,) = session.integers(["id"], "photos WHERE revision > ?", revision)
    (paths,) = session.columns(
        ["path"],
        "tags WHERE revision > ?1 OR id IN (SELECT +tag_id FROM decisions WHERE revision > ?1)",
        revision,
    )
    (respelt,) = session.integers(
        ["photo_id"],
        "decisions WHERE state > 0 AND tag_id IN (SELECT id FROM tags WHERE revision > ?)",
        revision,
    )
    return Changes(
        revision=session.revision,
        label=label,
        photos=frozenset([*decided.tolist(), *listed.tolist(), *respelt.tolist()]),
        tags=frozenset(paths),
        listing=bool(len(listed)),
        other=session.revision > revision,
    )


def status(session: Session) -> Status:
    photos, online = session.rows("SELECT count(*), total(online) FROM photos WHERE NOT forgotten")[0]
    undo, redo = (journal.next_step(session, undone) for undone in (False, True))
    return Status(
        photos=photos,
        offline=photos - int(online),
        tagged=session.value(
            """SELECT count(*) FROM photos
               WHERE id IN (SELECT photo_id FROM decisions WHERE state > 0) AND NOT forgotten"""
        ),
        unwritten=len(filed.unwritten(session)),
        problems=len(problems.listing(session)),
        removals=len(filed.removals(session)),
        undo=undo[1] if undo else None,
        redo=redo[1] if redo else None,
    )


def tags_on(session: Session, photos: Ints) -> Iterator[tuple[str, int]]:
    """Each tag that any of the photos has, and how many do."""
    counts = (
        f"SELECT +tag_id tag, count(*) n FROM decisions WHERE state > 0 AND photo_id IN {EACH} GROUP BY 1"
    )
    return zip(
        *session.columns(["path", "n"], f"({counts}) JOIN tags ON id = tag", as_list(photos)), strict=True
    )


def all_decisions(session: Session) -> Iterator[tuple[str, bytes, list[tuple[str, int]]]]:
    """For each photo with any: its path, its fingerprint, and each decided tag with its state."""
    for folder, name, fingerprint, pairs in session.run(
        """SELECT d.path, p.name, fingerprint, json_group_array(json_array(t.path, state))
           FROM photos p JOIN folders d ON d.id = folder_id
           JOIN files f ON f.photo_id = p.id AND f.name = p.name
           JOIN decisions x ON x.photo_id = p.id JOIN tags t ON t.id = tag_id
           WHERE state != 0 AND NOT forgotten GROUP BY p.id ORDER BY 1, 2"""
    ):
        yield os.fsdecode(os.path.join(folder, name)), fingerprint, sorted(json.loads(pairs))
