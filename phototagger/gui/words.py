"""Text for the screen. Whatever a user or a file wrote must stay text wherever Qt would see markup."""

import html
import os
from datetime import datetime
from pathlib import Path

from phototagger import names
from phototagger.library.editing import counted as counted


def literal(text: str) -> str:
    """For menus, buttons and tabs, where & marks a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Tooltips guess whether they are HTML, so leave no doubt."""
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


def keyword(tag: str) -> str:
    return " › ".join(names.levels(tag))


def path(place: Path | str) -> str:
    return os.fsencode(place).decode(errors="replace")


def short_path(file: Path) -> str:
    """Its name, after its folder's."""
    return path(Path(*file.parts[-2:]))


def percent(share: float) -> str:
    """Only certainty is 100%."""
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"


def megabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"{5 * (int(seconds) // 5 + 1)} s left"
    minutes = round(seconds / 60)
    return f"{minutes} min left" if minutes < 90 else f"{minutes / 60:.1f} h left"
