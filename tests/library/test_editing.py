import pytest

from phototagger import BadInput, Library, NotFound
from tests.helpers import make_photo, make_sidecar, paths_of


def offered(library, tag):
    return set(paths_of(library.candidates(tag, top=100, min_confidence=0)))


@pytest.fixture
def indexed(library, folder, photos):
    library.index(folder)
    return library


def test_an_edit_says_what_changed(indexed, photos):
    changes = indexed.add_tag("Birds|Tern", photos["red"][:2])
    assert changes.label == "Add “Birds|Tern” to 2 photos"
    assert changes.tags == {"Birds", "Birds|Tern"}
    assert changes.photos == {indexed.photo(path).id for path in photos["red"][:2]}


def test_an_edit_that_changes_nothing_is_no_undo_step_and_keeps_redo(indexed, photos):
    indexed.add_tag("a", photos["red"])
    indexed.add_tag("b", photos["red"])
    indexed.undo()
    assert not indexed.add_tag("a", photos["red"])
    assert not indexed.add_tag("c", [])
    assert not indexed.remove_tag("never used", photos["red"])
    assert indexed.redo().label == "Add “b” to 12 photos"
    assert not indexed.redo()


def test_the_first_spelling_stays(indexed, photos):
    indexed.add_tag(" Köln | Dom ", photos["red"][0])
    indexed.add_tag("KO\u0308LN|rhein", str(photos["red"][0]))
    assert indexed.photo(photos["red"][0]).tags == ("Köln|Dom", "Köln|rhein")


@pytest.mark.parametrize("tag", ["", " | ", "x" * 1001, "a|" * 40, "darktable|changed"])
def test_a_bad_keyword_is_refused(indexed, photos, tag):
    with pytest.raises(BadInput):
        indexed.add_tag(tag, photos["red"])


def test_one_unknown_path_fails_the_whole_edit(indexed, photos, folder):
    with pytest.raises(NotFound, match=r"nope\.jpg"):
        indexed.add_tag("a", [*photos["red"], folder / "nope.jpg"])
    assert not list(indexed.keywords)


def test_a_photo_can_be_named_by_a_relative_path(indexed, photos, folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert indexed.photo("red-00.jpg").path == photos["red"][0]


def test_an_edit_block_is_one_step_and_all_or_nothing(indexed, photos):
    with indexed.edit("Page") as changes:
        indexed.accept("a", photos["red"][:3])
        indexed.reject("a", photos["red"][3:5])
        assert len(indexed.photos("tag:a")) == 3
    assert (changes.label, len(changes.photos)) == ("Page", 5)
    with pytest.raises(ZeroDivisionError), indexed.edit("Broken"):  # noqa: PT012
        indexed.add_tag("b", photos["red"])
        raise ZeroDivisionError
    assert indexed.undo().label == "Page"
    assert indexed.status().tagged == 0


def test_only_taking_back_an_accepted_tag_is_a_rejection(taught, photos):
    typed, accepted = photos["red"][0], photos["red"][7]
    taught.accept("red", accepted)
    taught.remove_tag("red", [typed, accepted])
    assert typed in offered(taught, "red")
    assert accepted not in offered(taught, "red")


def test_a_rejection_outlives_a_restart_until_it_is_undone(taught, photos):
    taught.reject("red", photos["red"][7])
    taught.close()
    with Library.open(taught.directory) as library:
        assert photos["red"][7] not in offered(library, "red")
        library.undo()
        assert photos["red"][7] in offered(library, "red")


def test_undo_keeps_a_keyword_that_a_scan_has_since_put_to_use(indexed, photos, folder):
    indexed.add_tag("Birds|Tern", photos["red"][0])
    make_sidecar(make_photo(folder / "new.jpg"), ["Birds|Tern"])
    indexed.index()
    indexed.undo()
    assert [(k.path, k.photos) for k in indexed.keywords] == [("Birds", 1), ("Birds|Tern", 1)]


def test_a_list_of_photos_is_a_sequence(indexed, photos):
    found = indexed.photos("red", sort="name")
    assert [photo.path for photo in found[:2]] == photos["red"][:2]
    assert [photo.path for photo in found[-3::2]] == photos["red"][-3::2]
    assert (len(found), found[-1].path) == (12, photos["red"][-1])
    with pytest.raises(IndexError):
        found[12]
