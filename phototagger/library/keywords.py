"""`library.keywords`: the tree and its upkeep. Tags and rejections follow their keyword."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from phototagger import names
from phototagger.catalog import tag_edits, tags
from phototagger.errors import BadInput
from phototagger.library.exchange import file_errors
from phototagger.library.parts import Face, PathLike
from phototagger.media.keyword_list import Term, read_keyword_list, write_keyword_list
from phototagger.values import Changes, Keyword

if TYPE_CHECKING:
    from phototagger.learning.spellings import LookAlike


class Keywords(Face):
    def __iter__(self) -> Iterator[Keyword]:
        """In alphabetical order, each parent directly before its children."""
        with self._parts.database.read() as session:
            listed = tags.all_listed(session)
        state = self._parts.mirror.current()
        _, held, _ = state.with_parents(
            (state.decisions.state > 0) & state.photos.alive[state.decisions.photo]
        )
        counts = np.bincount(held, minlength=1 + max((tag.id for tag in listed), default=0)).tolist()
        listed.sort(key=lambda tag: names.levels(names.fold(tag.path)))
        return (Keyword(tag.path, counts[tag.id], tag.synonyms, tag.exported) for tag in listed)

    def create(self, path: str) -> Changes:
        path = names.checked(path)
        with self._parts.edit(f"Create “{path}”") as (step, changes):
            tag_edits.create(step, path)
        return changes

    def rename(self, path: str, name: str) -> Changes:
        """Give its last level another name."""
        return self._transfer(
            "Rename", path, names.SEPARATOR.join([names.parent(names.tidy(path)), names.checked(name)])
        )

    def move(self, path: str, parent: str = "") -> Changes:
        """Put it under another keyword, or at the top."""
        return self._transfer("Move", path, names.SEPARATOR.join([parent, names.leaf(names.tidy(path))]))

    def merge(self, path: str, into: str) -> Changes:
        """Where a photo has one and rejected the other, it has the result."""
        path, into = names.checked(path), names.checked(into)
        with self._parts.edit(f"Merge “{path}” into “{into}”") as (step, changes):
            tag_edits.transfer(step, path, tag_edits.existing(step, into).path)
        return changes

    def delete(self, path: str) -> Changes:
        """With its children, from every photo."""
        path = names.checked(path)
        with self._parts.edit(f"Delete “{path}”") as (step, changes):
            tag_edits.delete(step, path)
        return changes

    def set_synonyms(self, path: str, synonyms: Iterable[str]) -> Changes:
        """Other words that find this keyword, and stand for it when typed."""
        path, words = names.checked(path), [synonyms] if isinstance(synonyms, str) else synonyms
        with self._parts.edit(f"Change the synonyms of “{path}”") as (step, changes):
            tag_edits.describe(step, tag_edits.existing(step, path).id, map(names.checked, words))
        return changes

    def look_alikes(self) -> "list[LookAlike]":
        """Pairs that look like two spellings of one thing, ready for `merge`."""
        from phototagger.learning.spellings import look_alikes

        return look_alikes(self._parts.corpus.view())

    def import_list(self, file: PathLike) -> Changes:
        """Add the keywords of a list in Lightroom's text format."""
        with file_errors(file):
            terms = read_keyword_list(Path(file))
        with self._parts.edit("Import a keyword list") as (step, changes):
            for term in terms:
                tag_edits.adopt(step, names.checked(term.path), term.synonyms, term.exported)
        return changes

    def export_list(self, file: PathLike) -> None:
        with file_errors(file):
            write_keyword_list(Path(file), [Term(each.path, each.synonyms, each.exported) for each in self])

    def _transfer(self, verb: str, path: str, target: str) -> Changes:
        path, target = names.checked(path), names.checked(target)
        with self._parts.edit(f"{verb} “{path}” to “{target}”") as (step, changes):
            taken = tags.find(step.session, target)
            if taken and taken.listed and names.fold(target) != names.fold(path):
                raise BadInput(f"There is a keyword “{taken.path}” already. Merge the two instead.")
            tag_edits.transfer(step, path, target)
        return changes
