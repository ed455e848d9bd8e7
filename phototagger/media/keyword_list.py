"""Lightroom's keyword list: one term a line, a tab for each level, [not exported] and {synonym}."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from phototagger import names
from phototagger.errors import BadInput
from phototagger.media.files import replace_atomically
from phototagger.media.keywords import distinct

MAX_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Term:
    path: str
    synonyms: tuple[str, ...] = ()
    exported: bool = True


def read_keyword_list(path: Path) -> list[Term]:
    """Parents come before their children. A term that is listed twice is given once."""
    terms: dict[str, Term] = {}
    trail: list[str] = []
    for number, line in enumerate(_lines(path), start=1):
        if not (text := names.tidy(line)):
            continue
        try:
            depth = _depth(line, len(trail))
            if _is_wrapped(text, "{}"):
                if not trail:
                    raise BadInput("A synonym must come below its keyword.")
                key = names.fold(trail[max(depth - 1, 0) if depth else -1])
                terms[key] = replace(terms[key], synonyms=distinct([*terms[key].synonyms, text[1:-1]]))
            else:
                exported = not _is_wrapped(text, "[]")
                name = names.checked(text if exported else text[1:-1])
                trail[depth:] = [names.checked(names.SEPARATOR.join([*trail[:depth][-1:], name]))]
                terms.setdefault(names.fold(trail[-1]), Term(trail[-1], exported=exported))
        except BadInput as error:
            raise BadInput(f"{path.name}, line {number}: {error}") from error
    return list(terms.values())


def write_keyword_list(path: Path, terms: Iterable[Term]) -> None:
    """In alphabetical order, with any parents that `terms` leaves out."""
    given = {names.fold(term.path): term for term in terms}
    parents = {names.fold(step): Term(step) for term in given.values() for step in names.lineage(term.path)}
    lines = []
    for key, term in sorted((parents | given).items(), key=lambda item: names.levels(item[0])):
        indent, name = "\t" * key.count(names.SEPARATOR), names.leaf(term.path)
        # The format has no escapes: a name that looks like a mark is safe only inside another one.
        plain = term.exported and not _is_wrapped(name, "[]") and not _is_wrapped(name, "{}")
        lines.append(f"{indent}{name}\n" if plain else f"{indent}[{name}]\n")
        lines += [f"{indent}\t{{{synonym}}}\n" for synonym in term.synonyms]
    replace_atomically(path, "".join(lines).encode())


def _lines(path: Path) -> list[str]:
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MB for a keyword list.")
    lines = []
    for number, line in enumerate(data.splitlines(), start=1):
        try:
            lines.append(line.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise BadInput(
                f"{path.name}, line {number}: This isn't UTF-8. Save the list as UTF-8."
            ) from error
    return lines


def _depth(line: str, deepest: int) -> int:
    indent = line[: len(line) - len(line.lstrip())]
    depth = indent.count("\t")
    if "\0" in line:
        raise BadInput("This isn't UTF-8. Save the list as UTF-8.")
    if len(indent) - depth > 1:
        raise BadInput("It is indented with spaces. Use one tab for each level.")
    if "\t" in line.strip():
        raise BadInput("It has a tab between two terms. Put each term on a line of its own.")
    if depth > deepest:
        raise BadInput("It is indented too far: no keyword comes one level above it.")
    return depth


def _is_wrapped(text: str, marks: str) -> bool:
    return text.startswith(marks[0]) and text.endswith(marks[1])
