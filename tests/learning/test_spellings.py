import pytest
from hypothesis import given
from hypothesis import strategies as st

from phototagger.learning.spellings import LookAlike, find_look_alikes


@pytest.mark.parametrize(
    ("common", "rare", "reason"),
    [
        ("Café", "Cafe", "Accents"),
        ("München", "Muenchen", "Accents"),
        ("Tromsø", "tromso", "Accents"),
        ("close-up", "closeup", "Spaces"),
        ("Black & white", "black and white", "Spaces"),
        ("Job 114", "job-114", "Spaces"),
        ("Animals|Cat", "Animals|Cats", "plural"),
        ("butterflies", "butterfly", "plural"),
        ("beach", "beaches", "plural"),
        ("leaf", "leaves", "plural"),
        ("Anna Smith", "Smith, Anna", "order"),
        ("sunset", "sunste", "letter"),
        ("Edinburgh", "Edinbrgh", "letter"),
        ("Arctic puffin", "Arctic pufin", "letter"),
    ],
)
def test_two_spellings(common, rare, reason):
    [found] = find_look_alikes({rare: 2, common: 30, "other": 9})
    assert (found.keep, found.merge) == (common, rare)
    assert reason in found.reason


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("Job 114", "Job 115"),
        ("Wedding 2023", "Wedding 2032"),
        ("f/1.8", "f/18"),
        ("Henry VII", "Henry VIII"),
        ("Building A", "Building B"),
        ("cat", "car"),
        ("Anna", "Anne"),
        ("Anna Smith", "Anne Smith"),
        ("Daniel", "Daniela"),
        ("Iceland", "Ireland"),
        ("Austria", "Austrian"),
        ("bridge", "bride"),
        ("glass", "glasses"),
        ("mountain", "fountain"),
        ("かき", "かぎ"),
        ("Birds|Crane", "Machines|Crane"),
        ("Birds|Cranes", "Machines|Crane"),
        ("Birds", "Birds|Birds"),
        ("-", "_"),
    ],
)
def test_two_things(common, rare):
    assert find_look_alikes({rare: 2, common: 30}) == []


def test_two_well_used_keywords_are_no_typo():
    assert find_look_alikes({"dessert": 30, "desert": 25}) == []


def test_a_loose_keyword_joins_its_only_place_in_the_tree():
    assert find_look_alikes({"tern": 50, "Birds|Tern": 2}) == [
        LookAlike("Birds|Tern", "tern", "Both loose and in the tree")
    ]
    assert find_look_alikes({"Crane": 5, "Birds|Crane": 2, "Machines|Crane": 2}) == []


@given(st.dictionaries(st.from_regex(r"(T\|)?ab[ -]?[eé]s?", fullmatch=True), st.integers(0, 9)))
def test_the_merges_can_be_made_in_any_order(uses):
    found = find_look_alikes(uses)
    merged = [pair.merge for pair in found]
    assert len(set(merged)) == len(merged)
    assert not {pair.keep for pair in found} & set(merged)
    assert found == find_look_alikes(dict(reversed(uses.items())))


def test_in_a_library(library, folder, photos):
    library.index(folder)
    library.add_tag("Flowers|Poppy", photos["red"][:2])
    library.add_tag("Flowers|Poppies", photos["red"][2:])
    assert [pair[:2] for pair in library.keywords.look_alikes()] == [("Flowers|Poppies", "Flowers|Poppy")]
