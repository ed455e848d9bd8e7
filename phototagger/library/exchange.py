"""Tags and decisions out as CSV or JSON, and back in from that JSON."""

import csv
import io
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phototagger import names
from phototagger.catalog import photos, records, summary, tag_edits, tags
from phototagger.catalog.schema import REJECTED
from phototagger.catalog.session import Session
from phototagger.errors import BadInput, StorageError
from phototagger.library.parts import Face, PathLike
from phototagger.media.files import replace_atomically
from phototagger.plugin_api import Origin
from phototagger.values import Changes, Problem

FORMAT = 1
MAX_BYTES = 2**30
STATES = {origin.name.lower(): int(origin) for origin in Origin if origin is not Origin.IN_PASSING}
STATES["rejected"] = REJECTED
_NAMES = {state: name for name, state in STATES.items()}


class ImportReport(NamedTuple):
    changes: Changes
    problems: list[Problem]
    """The photos that aren't in this library."""


class Exchange(Face):
    def export_tags(self, file: PathLike) -> None:
        """As CSV or JSON, by the file's suffix."""
        writers = {".csv": _as_csv, ".json": _as_json}
        if not (write := writers.get(Path(file).suffix.lower())):
            raise BadInput(f"{os.fspath(file)} must end in .csv or .json.")
        with self._parts.database.read() as session, file_errors(file):
            replace_atomically(Path(file), write(session))

    def import_tags(self, file: PathLike) -> ImportReport:
        """From exported JSON. Photos are found by path, or else by content. It removes no tag."""
        keywords, entries = _load(file)
        missing, by_decision = [], defaultdict(list)
        with self._parts.edit("Import tags and decisions") as (step, changes):
            for keyword in keywords:
                tag_edits.adopt(step, *keyword)
            for path, fingerprint, decisions in entries:
                if photo := photos.find(step.session, path) or _by_content(step.session, path, fingerprint):
                    for decision in decisions:
                        by_decision[decision].append(photo)
                else:
                    missing.append(Problem(Path(path), "It is not in this library."))
            for (tag, state), ids in by_decision.items():
                if state == REJECTED:
                    tag_edits.reject_undecided(step, tag, np.array(ids))
                else:
                    tag_edits.give(step, tag, np.array(ids), Origin(state))
        return ImportReport(changes, missing)


@contextmanager
def file_errors(file: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{os.fspath(file)}: {error.strerror or error}.") from error


def _as_json(session: Session) -> bytes:
    document = {
        "format": FORMAT,
        "keywords": [
            {"path": tag.path, "synonyms": tag.synonyms, "exported": tag.exported}
            for tag in tags.all_listed(session)
        ],
        "photos": [
            {
                "path": path,
                "fingerprint": fingerprint.hex(),
                "decisions": {tag: _NAMES[state] for tag, state in pairs},
            }
            for path, fingerprint, pairs in summary.all_decisions(session)
        ],
    }
    return json.dumps(document, indent=1, ensure_ascii=False).encode(errors="backslashreplace")


def _as_csv(session: Session) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["path", "keyword", "decision"])
    for path, _, pairs in summary.all_decisions(session):
        writer.writerows([path, _inert(tag), _NAMES[state]] for tag, state in pairs)
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")  # Excel needs the mark


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@")) else cell


def _load(
    file: PathLike,
) -> tuple[list[tuple[str, list[str], bool]], list[tuple[str, str, list[tuple[str, int]]]]]:
    with file_errors(file):
        if os.path.getsize(file) > MAX_BYTES:
            raise BadInput(f"{os.fspath(file)} is larger than the limit of {MAX_BYTES // 2**30} GB.")
        data = Path(file).read_bytes()
    try:
        match json.loads(data):
            case {"format": int(version)} if version > FORMAT:
                raise BadInput("it comes from a newer phototagger")
            case {"format": int(), "keywords": list(keywords), "photos": list(entries)}:
                return list(map(_keyword, keywords)), list(map(_entry, entries))
        raise BadInput(f'it needs "format": {FORMAT} and the lists "keywords" and "photos"')
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{os.fspath(file)} can't be imported: {str(error).rstrip('.')}.") from error


def _keyword(item: Any) -> tuple[str, list[str], bool]:
    match item:
        case {"path": str(path), "synonyms": list(words), "exported": bool(exported)} if _all_text(words):
            return names.checked(path), list(map(names.checked, words)), exported
    raise BadInput(f"a keyword needs a path, synonyms and exported, unlike {str(item)[:200]}")


def _entry(item: Any) -> tuple[str, str, list[tuple[str, int]]]:
    match item:
        case {"path": str(path), "decisions": dict(decisions)}:
            os.fsencode(path)
            pairs = [(names.checked(tag), _state(state, path)) for tag, state in decisions.items()]
            return path, str(item.get("fingerprint", "")), pairs
    raise BadInput(f"a photo needs a path and decisions, unlike {str(item)[:200]}")


def _state(decision: object, path: str) -> int:
    if (state := STATES.get(str(decision).strip().lower())) is None:
        raise BadInput(f"“{decision}”, for {path}, is none of the decisions {', '.join(STATES)}")
    return state


def _all_text(words: list[Any]) -> bool:
    return all(isinstance(word, str) for word in words)


def _by_content(session: Session, path: str, fingerprint: str) -> int | None:
    """Among identical copies, only the name can say which is meant."""
    try:
        found = [
            each
            for each in records.with_fingerprint(session, bytes.fromhex(fingerprint))
            if not each.forgotten
        ]
    except ValueError:
        return None
    if len(found) > 1:
        found = [each for each in found if each.name == path.replace("\\", "/").rpartition("/")[2]]
    return found[0].id if len(found) == 1 else None
