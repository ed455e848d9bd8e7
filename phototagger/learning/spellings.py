"""Keywords that look like two spellings of one thing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from phototagger import names
from phototagger.learning.view import View

SHORTEST_TYPO = 6  # among shorter words, most near misses are other words
LONG_WORD = 9
RARER = 3  # a slip is made much less often than the right spelling
LONGEST_NAME = 60
CROWD = 8  # more names than this with one key are a series, not slips

_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")  # on other scripts, marks make other letters
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "’": "'"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_GAPS = re.compile(r"[\s_,.'/\-‐-―]+")
_NUMBERS = re.compile(r"\d+|\b[ivx]+\b")
_PLURALS = [
    (re.compile(ending), singular)
    for ending, singular in [
        ("(?<=..)ies$", "y"),
        ("(?<=..)ves$", "f"),
        ("(?:(?<=[sxzo])|(?<=[cs]h))es$", ""),
        ("(?<=..[^s])s$", ""),
    ]
]
_NOT_PLURALS = frozenset(
    {"arms", "blues", "customs", "glasses", "goods", "greens", "news", "shorts", "spectacles", "woods"}
)


class LookAlike(NamedTuple):
    keep: str
    merge: str
    reason: str


def look_alikes(view: View) -> list[LookAlike]:
    """Each keyword is offered once at most, to merge into the commoner spelling or the tree."""
    tags, counts = view.state.tags, np.bincount(view.photos.tags.indices, minlength=len(view.state.tags.path))
    return find_look_alikes(
        {tags.path[tag]: int(counts[tag]) for tag in np.flatnonzero(tags.listed & tags.learnable)}
    )


def find_look_alikes(uses: dict[str, int]) -> list[LookAlike]:
    """`uses` has the number of photos of each keyword."""
    found: dict[str, LookAlike] = {}
    kept: set[str] = set()
    for pair in _pairs(uses):
        # Merging in any order must work, so nothing is both kept and merged.
        if pair.merge not in found and pair.merge not in kept and pair.keep not in found:
            found[pair.merge] = pair
            kept.add(pair.keep)
    return sorted(found.values(), key=lambda pair: (-uses[pair.keep], pair))


def _pairs(uses: dict[str, int]) -> Iterator[LookAlike]:
    """The surest kinds first. Only siblings are compared, or a loose keyword with those in the tree."""
    paths = sorted(uses, key=lambda path: (-uses[path], path.isascii(), path))
    leaves = {path: names.fold(names.leaf(path)) for path in paths}
    yield from _loose_and_in_tree(leaves)
    for reason, keys in _KINDS.items():
        for keep, merge in _sharing_a_key(leaves, keys):
            if _NUMBERS.findall(leaves[keep]) == _NUMBERS.findall(leaves[merge]):
                yield LookAlike(keep, merge, reason)
    for keep, merge in _sharing_a_key(leaves, _one_letter_less):
        if _is_typo(leaves[keep], leaves[merge], uses[keep] >= RARER * max(1, uses[merge])):
            yield LookAlike(keep, merge, "One letter differs")


def _loose_and_in_tree(leaves: dict[str, str]) -> Iterator[LookAlike]:
    places, parents = defaultdict(list), {names.parent(path) for path in leaves}
    for path, leaf in leaves.items():
        if names.parent(path):
            places[leaf].append(path)
    for path, leaf in leaves.items():
        if not names.parent(path) and path not in parents and len(places[leaf]) == 1:
            yield LookAlike(places[leaf][0], path, "Both loose and in the tree")


def _sharing_a_key(leaves: dict[str, str], keys: Callable[[str], set[str]]) -> Iterator[tuple[str, str]]:
    """Pairs of siblings, the commoner first."""
    sharing = defaultdict(list)
    for path, leaf in leaves.items():
        parent = names.parent(path)
        for key in sorted(keys(leaf) - {""}):
            sharing[parent, key].append(path)
    for paths in sharing.values():
        if len(paths) <= CROWD:
            yield from combinations(paths, 2)


def _unaccented(leaf: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", leaf)).translate(_LETTERS)


def _words(leaf: str) -> list[str]:
    return [word for word in _GAPS.split(_unaccented(leaf).replace("&", " and ")) if word]


def _singulars(leaf: str) -> set[str]:
    joined = "".join(_words(leaf))
    if joined in _NOT_PLURALS:
        return set()
    return {joined, *(ending.sub(singular, joined) for ending, singular in _PLURALS)}


def _one_letter_less(leaf: str) -> set[str]:
    """Two names one slip apart share one of these."""
    if not SHORTEST_TYPO - 1 <= len(leaf) <= LONGEST_NAME:
        return set()
    return {leaf, *(leaf[:at] + leaf[at + 1 :] for at, letter in enumerate(leaf) if letter.isalpha())}


def _is_typo(right: str, wrong: str, much_rarer: bool) -> bool:
    differing = [words for words in zip(_words(right), _words(wrong), strict=False) if words[0] != words[1]]
    if len(differing) != 1 or OSA.distance(right, wrong) != 1:
        return False
    word, slip = differing[0]
    if len(word) < SHORTEST_TYPO or not (word + slip).isalpha() or word[0] != slip[0]:
        return False
    if _undoubled(word) == _undoubled(slip) or sorted(word) == sorted(slip):
        return much_rarer or len(word) >= LONG_WORD
    if len(word) == len(slip) and len(word) < LONG_WORD - 1:  # Iceland and Ireland
        return False
    # Endings make other words and names: Austria and Austrian, Daniel and Daniela.
    return much_rarer and len(word) > SHORTEST_TYPO and word[-1] == slip[-1]


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


_KINDS: dict[str, Callable[[str], set[str]]] = {
    "Accents differ": lambda leaf: {_unaccented(leaf), _unaccented(leaf.translate(_UMLAUTS))},
    "Spaces or punctuation differ": lambda leaf: {"".join(_words(leaf))},
    "Singular and plural": _singulars,
    "The same words in another order": lambda leaf: {" ".join(sorted(_words(leaf)))},
}
