"""Index, find, suggest, decide and learn, through the public calls alone."""

import gc
import shutil
import threading
import weakref
from datetime import datetime, timedelta

import pytest

from phototagger import BadInput, Cancelled, Library, Unavailable, make_sample
from phototagger_plugins.lrml.backend import Lrml
from phototagger_plugins.pmf_svn.suggester import PmfSvn
from tests.helpers import make_photo, paths_of, picture


def test_new_photos_get_the_right_keyword(taught, photos):
    for colour, paths in photos.items():
        assert [s.tag for s in taught.suggest(paths[6:], top=1, min_confidence=0)] == [colour] * 6
        assert set(paths_of(taught.candidates(colour, top=6, min_confidence=0))) == set(paths[6:])


def test_similar_works_before_any_training_and_leaves_the_examples_out(library, folder, photos):
    library.index(folder)
    found = paths_of(library.similar(photos["red"][:2], top=100))
    assert len(found) == 34
    assert set(found[:5]) <= set(photos["red"][2:])


def test_an_example_may_lie_outside_the_library(taught, photos, tmp_path):
    outside = shutil.copy(photos["green"][8], tmp_path / "outside.jpg")
    assert paths_of(taught.similar(outside, top=1)) == [photos["green"][8]]


def test_queries_and_exclusions_narrow_the_results(taught, photos):
    found = taught.similar(photos["red"][0], query="blue untagged", exclude=photos["blue"][6:8])
    assert set(paths_of(found)) == set(photos["blue"][8:])
    found = taught.candidates("red", min_confidence=0, query="red", exclude=photos["red"][6:11])
    assert paths_of(found) == [photos["red"][11]]


def test_why_shows_photos_that_have_the_keyword(taught, photos):
    support = paths_of(taught.why("red", photos["red"][9], top=3))
    assert support
    assert set(support) <= set(photos["red"][:6])


def test_accept_all_does_what_its_preview_said_but_for_later_decisions(taught, photos):
    batch = taught.confident(0.4, query="red")
    assert batch.count == dict(taught.review_queue("red", 0.4))["red"] > 1
    refused = batch.suggestions[0].photos[0]
    taught.reject("red", refused)
    assert len(taught.accept_all(batch).photos) == batch.count - 1
    assert taught.photo(refused).tags == ()
    taught.undo()
    assert len(taught.photos("tag:red")) == 6


def test_a_selection_shares_its_suggestions(taught, photos):
    first, *_ = taught.suggest_together(photos["green"])
    assert first.tag == "green"
    assert {photo.path for photo in first.photos} <= set(photos["green"][6:])


def test_a_burst_folds_into_one_result(taught, folder, photos):
    start = datetime(2024, 6, 1, 12)
    burst = [
        make_photo(folder / f"burst-{n}.jpg", "red", seed=1, taken=start + timedelta(seconds=n))
        for n in range(4)
    ]
    taught.index()
    taught.reject("red", burst[3])
    assert [[photo.path for photo in each] for each in taught.bursts()] == [burst]
    (tile,) = [s for s in taught.candidates("red", 100, 0, fold_bursts=True) if s.photo.path in burst]
    assert {tile.photo.path, *(photo.path for photo in tile.burst)} == set(burst[:3])
    assert [len(shoot) for shoot in taught.shoots()] == [4, 36]
    assert [(len(each.photos), each.exact) for each in taught.duplicates()] == [(4, True)]


def test_a_new_opening_answers_from_the_stored_models(taught, photos):
    before = taught.suggest(photos["red"][6:], min_confidence=0)
    with Library.open(taught.directory, features=["classic"]) as again:
        assert not again.needs_training
        assert paths_of(again.suggest(photos["red"][6:], min_confidence=0)) == paths_of(before)
        again.accept("red", photos["red"][7])
        assert again.needs_training


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("back_ends", [{}, {"similarity": "euclidean", "suggester": "neighbours"}])
def test_next_to_nothing_still_works(tmp_path, folder, count, back_ends):
    paths = [make_photo(folder / f"{n}.jpg") for n in range(count)]
    with Library.open(tmp_path / "library", features=["classic"], **back_ends) as library:
        assert library.index(folder).added == count
        for tagged in ([], paths[:1]):
            library.add_tag("only", tagged)
            library.train()
            assert len(library.similar(paths[:1])) == max(0, count - 1)
            assert not set(paths_of(library.candidates("only", min_confidence=0))) & set(tagged)
            assert library.suggest(paths[:1]) == library.bursts() == library.duplicates() == []
            assert library.confident().count == len(library.doubtful()) == 0


@pytest.mark.parametrize("part", ["thumbnails.db", "features/*.rows", "features/*.stamps", "models/*"])
@pytest.mark.parametrize("damage", [lambda data: b"\xff" * len(data), lambda data: data[:100], None])
def test_damaged_caches_are_rebuilt(taught, photos, part, damage):
    taught.close()
    files = list(taught.directory.glob(part))
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    with Library.open(taught.directory, features=["classic"]) as library:
        assert not library.index().problems
        library.train()
        assert library.thumbnail(photos["red"][0]).size == picture().size
        assert library.suggest(photos["blue"][9], top=1, min_confidence=0)[0].tag == "blue"


def test_training_can_be_cancelled_and_the_old_model_stays(taught, photos):
    (cancel := threading.Event()).set()
    with pytest.raises(Cancelled):
        taught.train(full=True, cancel=cancel)
    assert taught.suggest(photos["blue"][9], top=1, min_confidence=0)[0].tag == "blue"


def test_a_missing_model_or_plugin_names_the_cure(library, tmp_path):
    with pytest.raises(Unavailable, match="phototagger model download"):
        Library.open(tmp_path / "other", features=["classic", "siglip2"])
    with pytest.raises(Unavailable, match="phototagger model download"):
        library.search("a kayak")
    with pytest.raises(Unavailable, match="pmf-svn"):
        Library.open(tmp_path / "other", suggester="pmf")


def test_arguments_of_open_are_not_saved_but_settings_are(tmp_path):
    with Library.open(tmp_path, suggester="neighbours") as library:
        library.configure(similarity="euclidean")
        for bad in (
            {"colour": 1},
            {"embed": "yes"},
            {"sidecar_style": "x"},
            {"parameters": {"lrml": {"x": 1}}},
        ):
            with pytest.raises(BadInput):
                library.configure(**bad)
    with Library.open(tmp_path) as library:
        assert (library.settings.similarity, library.settings.suggester) == ("euclidean", "pmf-svn")


def test_the_sample_library_gets_suggestions_on_its_first_run(library):
    report = library.index(make_sample())
    library.train()
    assert not report.problems
    assert 0 < library.status().tagged < report.added / 2
    assert {s.photo.path.parent.name for s in library.candidates("Animals|Cat", top=5)} == {"Home"}


@pytest.mark.parametrize("back_end", [PmfSvn, Lrml])
def test_a_back_end_that_cant_train_stays_listed_until_it_can(taught, photos, monkeypatch, back_end):
    with monkeypatch.context() as patch:
        patch.setattr(back_end, "fit", lambda *_: 1 / 0)
        with pytest.raises(Unavailable, match="ZeroDivisionError"):
            taught.train(full=True)
        assert taught.suggest(photos["red"][7], min_confidence=0)
        assert taught.similar(photos["red"][7])
        assert len(taught.problems()) == 1
    taught.train(full=True)
    assert taught.problems() == []


def test_closing_lets_go_of_the_features(taught):
    rows = weakref.ref(taught._parts.corpus.view().blocks["classic"])
    taught.close()
    gc.collect()
    assert rows() is None
