import pytest

from phototagger import BadInput, Keyword, Library, NotFound
from tests.helpers import paths_of


def tree(library):
    return {keyword.path: keyword.photos for keyword in library.keywords}


@pytest.fixture
def birds(library, folder, photos):
    library.index(folder)
    library.add_tag("Birds|Tern", photos["red"][:3])
    library.add_tag("Birds|Tern|Arctic", photos["red"][2:4])
    library.add_tag("Gull", photos["blue"][:2])
    library.reject("Birds|Tern", [photos["red"][9], photos["blue"][0]])
    library.keywords.set_synonyms("Birds|Tern", ["Sterna", "sterna"])
    library.write_keywords()
    return library


def test_counts_take_each_photo_once(birds):
    assert tree(birds) == {"Birds": 4, "Birds|Tern": 4, "Birds|Tern|Arctic": 2, "Gull": 2}


def test_a_rename_carries_everything_along_and_reaches_the_files(birds, photos, tags_in_files):
    birds.keywords.rename("birds|tern", "Seeschwalbe")
    assert Keyword("Birds|Seeschwalbe", 4, ("Sterna",)) in birds.keywords
    assert photos["red"][9] not in paths_of(birds.candidates("Birds|Seeschwalbe", 100, 0))
    assert birds.status().unwritten == 4
    birds.write_keywords()
    assert tags_in_files()["red-03.jpg"] == {"Birds|Seeschwalbe|Arctic"}


def test_a_change_of_case_reaches_the_files(birds, tags_in_files):
    birds.keywords.rename("Birds", "BIRDS")
    assert birds.status().unwritten == 4
    birds.write_keywords()
    assert tags_in_files()["red-00.jpg"] == {"BIRDS|Tern"}
    assert birds.status().unwritten == 0


def test_in_a_merge_having_beats_rejecting(birds, photos):
    birds.keywords.merge("Gull", "Birds|Tern")
    assert birds.photo(photos["blue"][0]).tags == ("Birds|Tern",)
    assert "Gull" not in tree(birds)


def test_a_child_can_merge_into_its_parent(birds, photos):
    birds.add_tag("Birds|Tern|Tern", photos["green"][0])
    birds.keywords.merge("Birds|Tern", "Birds")
    assert tree(birds) == {"Birds": 5, "Birds|Arctic": 2, "Birds|Tern": 1, "Gull": 2}


@pytest.mark.parametrize(
    "edit",
    [
        lambda k: k.rename("Birds", "Aves"),
        lambda k: k.move("Gull", "Birds"),
        lambda k: k.move("Birds|Tern"),
        lambda k: k.merge("Birds|Tern", "Gull"),
        lambda k: k.delete("Birds"),
        lambda k: k.set_synonyms("Gull", ["Larus"]),
        lambda k: k.create("a|b"),
    ],
)
def test_upkeep_is_undone_in_one_step(birds, edit):
    before = list(birds.keywords), list(birds.photos())
    edit(birds.keywords)
    after = list(birds.keywords), list(birds.photos())
    birds.undo()
    assert (list(birds.keywords), list(birds.photos())) == before != after
    assert birds.status().unwritten == 0
    birds.redo()
    assert (list(birds.keywords), list(birds.photos())) == after


def test_impossible_upkeep_is_refused(birds):
    with pytest.raises(BadInput, match="inside itself"):
        birds.keywords.move("Birds", "Birds|Tern")
    with pytest.raises(BadInput, match="Merge"):
        birds.keywords.rename("Gull", "birds")
    with pytest.raises(NotFound):
        birds.keywords.delete("Owl")


def test_a_synonym_stands_for_its_keyword(birds, photos):
    birds.add_tag("STERNA", photos["green"][0])
    assert birds.photo(photos["green"][0]).tags == ("Birds|Tern",)


def test_asking_about_or_rejecting_a_keyword_does_not_add_it(birds, photos):
    birds.candidates("Owl")
    birds.reject("Crow", photos["red"][0])
    assert not {"Owl", "Crow"} & tree(birds).keys()


def test_a_keyword_list_survives_the_round_trip(library, tmp_path):
    text = "[Places]\n\tKöln\n\t\t{Cologne}\nSky\n"
    (tmp_path / "in.txt").write_text(text, encoding="utf-8")
    library.keywords.import_list(tmp_path / "in.txt")
    library.keywords.export_list(tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == text
    library.undo()
    assert not tree(library)


def test_look_alikes_can_be_merged(birds, photos):
    birds.add_tag("Gulls", photos["green"][0])
    (pair,) = birds.keywords.look_alikes()
    birds.keywords.merge(pair.merge, pair.keep)
    assert tree(birds)["Gull"] == 3


def test_the_starter_vocabulary_stays_out_of_the_tree(birds):
    before = tree(birds)
    birds.configure(starter_vocabulary=True)
    view = birds._parts.corpus.view()
    offerable = set(view.state.tags.path[view.offerable])
    assert tree(birds) == before
    assert "Animals|Birds|Owl" in offerable
    assert "Animals|Birds|Gull" not in offerable  # the user has a Gull of their own


def test_saved_searches(birds):
    birds.searches.save("Terns", "tag:Tern")
    with pytest.raises(BadInput):
        birds.searches.save("Bad", "rating:many")
    with Library.open(birds.directory) as again:
        assert len(again.photos(again.searches["Terns"].query)) == 4
    birds.searches.delete("Terns")
    assert not list(birds.searches)
    birds.undo()
    assert [search.name for search in birds.searches] == ["Terns"]
