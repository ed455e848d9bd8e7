"""`library.searches`: queries kept under a name."""

from collections.abc import Iterator

from phototagger import names
from phototagger.catalog import preferences
from phototagger.errors import BadInput, NotFound
from phototagger.library.parts import Face
from phototagger.values import Changes, SavedSearch


class Searches(Face):
    def __iter__(self) -> Iterator[SavedSearch]:
        with self._parts.database.read() as session:
            return iter(preferences.searches(session))

    def save(self, name: str, query: str = "", description: str = "") -> Changes:
        """It replaces any search of that name."""
        if not (name := names.printable(name)):
            raise BadInput("A saved search needs a name.")
        self._parts.matching(query, limit=0)
        with self._parts.edit(f"Save the search “{name}”") as (step, changes):
            preferences.save_search(step, SavedSearch(name, query, description))
        return changes

    def delete(self, name: str) -> Changes:
        name = names.printable(name)
        with self._parts.edit(f"Delete the search “{name}”") as (step, changes):
            preferences.delete_search(step, name)
        return changes

    def __getitem__(self, name: str) -> SavedSearch:
        if found := next((search for search in self if search.name == names.printable(name)), None):
            return found
        raise NotFound(f"There is no saved search “{name}”.")
