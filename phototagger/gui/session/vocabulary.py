"""The keywords, made ready for looking up as the user types."""

from collections.abc import Iterable
from heapq import nsmallest

from phototagger import Keyword, names

MOST_COMMAS = 3  # in one keyword


class Vocabulary:
    def __init__(self, keywords: Iterable[Keyword] = ()) -> None:
        self.by_path = {keyword.path: keyword for keyword in keywords}
        # With a separator around every level and synonym, whole names and their starts are substrings too.
        self._words = {
            path: names.fold(names.SEPARATOR.join(["", *keyword.synonyms, path, ""]))
            for path, keyword in self.by_path.items()
        }

    def matching(self, text: str) -> list[str]:
        """The paths that have the text in a level or a synonym."""
        wanted = names.fold(names.tidy(text))
        return [path for path, words in self._words.items() if wanted in words]

    def completions(self, text: str, count: int) -> list[str]:
        """Whole names first, then names that start so, and the commonest first among equals."""
        start = names.SEPARATOR + names.fold(names.tidy(text))
        whole = start + names.SEPARATOR

        def rank(path: str) -> tuple[bool, bool, bool, int]:
            words = self._words[path]
            return (
                not words.endswith(whole),
                whole not in words,
                start not in words,
                -self.by_path[path].photos,
            )

        return nsmallest(count, self.matching(text), key=rank)

    def completed(self, text: str) -> str:
        """“tern” is short for “Birds|Tern”, if no other keyword ends so."""
        ending = names.fold(names.tidy(text)).join([names.SEPARATOR] * 2)
        found = [path for path, words in self._words.items() if words.endswith(ending)]
        return found[0] if len(found) == 1 else names.tidy(text)

    def split(self, text: str) -> list[str]:
        """Commas part keywords, except in one that exists."""
        parts, found = text.split(","), []
        while parts:
            runs = range(min(len(parts), MOST_COMMAS + 1), 1, -1)
            run = next((n for n in runs if self.completed(",".join(parts[:n])) in self.by_path), 1)
            found.append(self.completed(",".join(parts[:run])))
            parts = parts[run:]
        return list(filter(None, found))
