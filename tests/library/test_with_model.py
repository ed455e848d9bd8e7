"""The whole product on the real image model."""

import pytest

from phototagger import Library, make_sample

pytestmark = pytest.mark.model

CATS = {f"IMG_{number:04}.jpg" for number in range(1, 13)}


@pytest.fixture(scope="module")
def caught_up(tmp_path_factory):
    """A library that was indexed, tagged and trained before the model came."""
    top = tmp_path_factory.mktemp("with-model")
    with Library.open(top / "library", features=["classic"]) as library:
        library.index(make_sample(top / "photos"))
        library.reject("Animals|Cat", top / "photos/Home/IMG_0012.jpg")
        library.train()
    with Library.open(top / "library") as library:
        assert library.analyse() == []
        assert library.needs_training
        library.train()
        yield library


def names(results):
    return {result.photo.path.name for result in results}


@pytest.mark.parametrize("text", ["a cat", "eine Katze", "猫"])
def test_search_in_any_language(caught_up, text):
    assert names(caught_up.search(text, top=5)) <= CATS


def test_search_obeys_filters(caught_up):
    assert {match.photo.tags for match in caught_up.search("a cat", query="untagged")} == {()}


def test_decisions_survive_the_new_features(caught_up):
    assert names(caught_up.candidates("Animals|Cat")) == {f"IMG_{number:04}.jpg" for number in range(6, 12)}


def test_a_keyword_without_examples_gets_candidates_at_once(caught_up):
    assert names(caught_up.candidates("Kitten", top=5, min_confidence=0)) <= CATS


def test_an_untagged_library_gets_suggestions_from_the_starter_vocabulary(tmp_path):
    folder = make_sample(tmp_path / "photos") / "Home"
    for sidecar in folder.glob("*.xmp"):
        sidecar.unlink()
    with Library.open(tmp_path / "library") as library:
        library.index(folder)
        library.configure(starter_vocabulary=True)
        library.train()
        assert "Animals|Pets|Cat" in {each.tag for each in library.suggest(folder / "IMG_0001.jpg")}
        assert not list(library.keywords)
