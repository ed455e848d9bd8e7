import numpy as np

from phototagger.learning.passing import typed_in_passing
from phototagger.plugin_api import Origin
from tests.helpers import COLOURS, make_photo, make_sidecar

SHOOTS = np.arange(300) // 100


def passing(*decisions):
    """Each decision is photos, a tag and an origin. Returns the photos that have a tag in passing."""
    rows = [(photo, tag, origin) for photos, tag, origin in decisions for photo in photos]
    photo, tag, origin = np.array(rows).T
    return set(photo[typed_in_passing(photo, tag, origin, SHOOTS)].tolist())


def from_files(tags):
    return [(range(60), tag, Origin.FILE) for tag in range(tags)]


def test_naming_a_whole_shoot_keywords_none_of_it():
    decisions = (range(100, 200), 7, Origin.TYPED), ([150], 8, Origin.TYPED)
    assert passing(*from_files(1), *decisions) == set(range(100, 200)) - {150}


def test_one_tag_is_only_a_start_for_someone_who_gives_four():
    typed = ([200, 201], 7, Origin.TYPED), ([201], 8, Origin.TYPED)
    assert passing(*from_files(4), *typed) == {200}
    assert passing(*from_files(2), *typed) == set()


def test_a_library_keyworded_by_the_shoot_stays_keyworded():
    by_shoot = [(range(start, start + 100), start, Origin.TYPED) for start in (0, 100, 200)]
    assert passing(*by_shoot, (range(55), 7, Origin.TYPED)) == set()


def test_suggestions_outlive_naming_the_trip(library, folder):
    for colour in COLOURS:
        for number in range(20):
            make_sidecar(make_photo(folder / f"old/{colour}-{number}.jpg", colour), [colour])
    trip = [make_photo(folder / f"trip/{number}.jpg", "blue") for number in range(30)]
    library.index(folder)
    library.add_tag("Iceland", trip)
    library.train()
    assert [each.tag for each in library.suggest(trip, top=1)] == ["blue"] * 30
