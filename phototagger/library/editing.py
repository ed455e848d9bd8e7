"""Tagging and deciding. Each call is one transaction and one undo step, and durable when it returns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from phototagger import names
from phototagger.catalog import journal, summary, tag_edits, tags
from phototagger.catalog.journal import Step
from phototagger.errors import BadInput
from phototagger.library.parts import Face, PhotoRefs
from phototagger.plugin_api import Ints, Origin
from phototagger.values import Changes


class Editing(Face):
    def add_tag(self, tag: str, paths: PhotoRefs) -> Changes:
        """A synonym stands for its keyword."""
        return self._decide("Add “{}” to {}", partial(tag_edits.give, origin=Origin.TYPED), tag, paths)

    def remove_tag(self, tag: str, paths: PhotoRefs) -> Changes:
        """Not a rejection, unless the tag came from an accepted suggestion."""
        return self._decide("Remove “{}” from {}", tag_edits.take, tag, paths)

    def accept(self, tag: str, paths: PhotoRefs) -> Changes:
        return self._decide("Accept “{}” for {}", partial(tag_edits.give, origin=Origin.ACCEPTED), tag, paths)

    def reject(self, tag: str, paths: PhotoRefs) -> Changes:
        """The photos lose the tag if they have it, and are never offered it again."""
        return self._decide("Reject “{}” for {}", tag_edits.reject, tag, paths)

    def confirm(self, tag: str, paths: PhotoRefs) -> Changes:
        """Keep a tag that `doubtful` listed, so that it isn't listed again."""
        return self._decide("Keep “{}” on {}", tag_edits.confirm, tag, paths)

    @contextmanager
    def edit(self, label: str) -> Iterator[Changes]:
        """Makes the edits inside it one transaction and one undo step. `Changes` is filled in at its end."""
        with self._parts.edit(names.printable(label) or "Edit") as (_, changes):
            yield changes

    def undo(self) -> Changes:
        return self._travel(forwards=False)

    def redo(self) -> Changes:
        return self._travel(forwards=True)

    def _decide(
        self, label: str, action: Callable[[Step, str, Ints], None], tag: str, paths: PhotoRefs
    ) -> Changes:
        path, ids = names.checked(tag), self._parts.ids(paths)
        with self._parts.edit(label.format(path, counted(len(ids), "photo"))) as (step, changes):
            if len(ids):
                action(step, tags.meant_by(step.session, path), ids)
        return changes

    def _travel(self, forwards: bool) -> Changes:
        if self._parts.database.is_writing:
            raise BadInput("Undo and redo can't be part of an edit.")
        with self._parts.database.write() as session:
            changes = summary.changes_of(session, journal.travel(session, forwards))
        if changes:
            self._parts.auto_writer.soon()
        return changes


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
