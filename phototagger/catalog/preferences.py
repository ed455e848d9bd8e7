"""Saved settings and saved searches."""

import json
from dataclasses import asdict, fields
from typing import Any

from phototagger.catalog.journal import Field, Step
from phototagger.catalog.session import Session
from phototagger.errors import NotFound
from phototagger.settings import Settings
from phototagger.values import SavedSearch


def settings(session: Session) -> Settings:
    """Settings that a later version added to the same format are passed over."""
    known = {setting.name for setting in fields(Settings)}
    saved = session.rows("SELECT name, value FROM settings")
    return Settings(**{name: json.loads(value) for name, value in saved if name in known})


def save_settings(session: Session, values: dict[str, Any]) -> None:
    session.run_many(
        "INSERT OR REPLACE INTO settings VALUES (?, ?)", ((k, json.dumps(v)) for k, v in values.items())
    )


def searches(session: Session) -> list[SavedSearch]:
    rows = session.rows("SELECT search FROM searches WHERE search IS NOT NULL ORDER BY name COLLATE NOCASE")
    return [SavedSearch(**json.loads(search)) for (search,) in rows]


def save_search(step: Step, search: SavedSearch) -> None:
    step.session.run("INSERT OR IGNORE INTO searches (name) VALUES (?)", search.name)
    step.set(
        Field.SEARCH, "SELECT id, 0, ? FROM searches WHERE name = ?", json.dumps(asdict(search)), search.name
    )


def delete_search(step: Step, name: str) -> None:
    if not (
        search := step.session.value("SELECT id FROM searches WHERE name = ? AND search IS NOT NULL", name)
    ):
        raise NotFound(f"There is no saved search “{name}”.")
    step.set_one(Field.SEARCH, search, None)
