from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PIL import Image, ImageEnhance
from skimage import data

from phototagger import Library
from phototagger.errors import Cancelled, Unavailable
from phototagger.jobs import Task
from phototagger.learning import learnt_rows
from phototagger.learning.likeness import Likeness
from phototagger.learning.search import search
from phototagger.learning.store import ModelStore
from phototagger.learning.suggestions import Suggestions
from phototagger.plugin_api import Block, unit
from phototagger.registry import Registry
from tests.helpers import paths_of
from tests.learning.suggesting.world import World
from tests.registry.dropping import drop

ALL = np.arange(240)
BACKWARDS = """
    def restore(self, arrays):
        return Model.restore(arrays)

class Model(Projection):
    def score(self, rows, like, unlike):
        return {}
"""


@pytest.fixture
def world():
    return World(noise=0.15).keyword(ALL[:120])


@pytest.fixture
def registry(tmp_path):
    return Registry(tmp_path / "plugins")


@pytest.fixture
def start(tmp_path, registry):
    """Each call stands for another process on the same library."""

    def engine(name="lrml", train=None, **parameters):
        store = ModelStore(tmp_path / "models")
        suggestions = Suggestions(registry, "neighbours", {}, store)
        likeness = Likeness(registry, name, parameters, store, suggestions)
        if train:
            suggestions.train(train, Task())
            likeness.train(train, Task())
        return likeness

    return engine


def ranked(engine, view, like, unlike=(), top=10, by="subject", allowed=None):
    allowed = np.ones(len(view.photos), bool) if allowed is None else allowed
    allowed[[*like, *unlike]] = False
    examples = (view.photos.take(np.array(ids, int)) for ids in (like, unlike))
    return engine.similar(view, *examples, top, by, allowed)


@pytest.mark.parametrize("trained", [False, True])
def test_the_same_subject_comes_first(start, world, trained):
    found = ranked(start(train=trained and world.view()), world.view(), [200], allowed=ALL < 150)
    assert world.subject[found.photos].tolist() == [world.subject[200]] * 10
    assert found.photos.max() < 150
    assert (np.diff(found.scores) <= 0).all()


def test_several_examples_and_a_counter_example(start, world):
    world.rows[0] = unit(world.names[1] + world.names[2])
    engine, view = start(train=world.view()), world.view()
    assert set(world.subject[ranked(engine, view, [3, 4], top=60).photos]) == {3, 4}
    for shunned, wanted in [(1, 2), (2, 1)]:
        assert set(world.subject[ranked(engine, view, [0], [shunned]).photos]) == {wanted}


def test_by_look_ignores_the_subject(start, world):
    colour = ALL // 40
    looks = Block(np.eye(6, dtype=np.float32)[colour], np.ones(240, bool), "look")
    view = world.view()
    view = replace(view, blocks={**view.blocks, "colour": looks}, versions={**view.versions, "colour": "1"})
    engine = start(train=view)
    assert set(colour[ranked(engine, view, [200], by="look", top=30).photos]) == {5}
    assert set(world.subject[ranked(engine, view, [200], top=30).photos]) == {2}


def test_near_identical_photos_come_first_whatever_the_back_end(start, world, tmp_path):
    drop(tmp_path / "plugins", BACKWARDS.format("-rows @ like[0]"))
    world.rows[7] = unit(world.rows[200] + 0.1 * world.rows[7])
    engine, view = start("thing", train=world.view()), world.view()
    found = ranked(engine, view, [200], top=240)
    assert (found.photos[0], len(set(found.photos)), len(found.photos)) == (7, 239, 239)
    assert world.subject[found.photos[10]] != world.subject[200]
    assert (np.diff(found.scores) <= 0).all()
    assert 7 not in ranked(engine, view, [200], allowed=ALL != 7).photos


def test_another_process_answers_from_the_stored_model(start, world):
    view, other = world.view(), start()
    plain = ranked(other, view, [200])
    learnt = ranked(start(train=view), view, [200])
    assert not other.outdated(view)
    assert np.array_equal(ranked(other, view, [200]).scores, learnt.scores)
    assert not np.allclose(plain.scores, learnt.scores)
    assert start(rank=8).outdated(view)


def test_new_changed_and_forgotten_photos_need_no_training(start, world):
    engine = start(train=world.view(photos=220))
    world.rows[1], world.rows[239] = world.rows[200], world.rows[200]
    world.set(pixels=np.where(ALL == 1, 999, ALL + 1))
    assert set(ranked(engine, world.view(), [200], top=2).photos) == {1, 239}
    world.set(alive=ALL != 239)
    assert 239 not in ranked(engine, world.view(), [200], top=240).photos
    assert not engine.outdated(world.view())


def test_many_new_photos_are_saved_without_a_refit(start, world, monkeypatch):
    monkeypatch.setattr(learnt_rows, "WORTH_SAVING", 20)
    engine, view = start(train=world.view(photos=220)), world.view()
    before = ranked(engine, view, [200])
    assert engine.outdated(view)
    engine.train(view, Task())
    assert not start().outdated(view)
    assert np.array_equal(ranked(start(), view, [200]).scores, before.scores)


@pytest.mark.parametrize(("changes", "outdated"), [(10, False), (60, True)])
def test_only_many_decisions_outdate_the_model(start, world, changes, outdated):
    engine, view = start(train=world.view()), world.view()
    decisions = replace(view.state.decisions, revision=1 + (np.arange(120) < changes))
    assert (
        engine.outdated(replace(view, state=replace(view.state, revision=2, decisions=decisions))) == outdated
    )


def test_features_of_another_version_never_meet_the_old_model(start, world):
    engine = start(train=world.view())
    world.version, world.rows = "2", world.rows[:, :30]
    assert engine.outdated(world.view())
    assert set(world.subject[ranked(engine, world.view(), [200]).photos]) == {2}


def test_a_failed_training_leaves_the_old_model(start, world, tmp_path):
    picky = """
    def fit(self, snapshot, tick):
        assert snapshot.photos.tags.nnz < 200
        return Euclidean(dimensions=3).fit(snapshot)
"""
    drop(tmp_path / "plugins", picky)
    engine = start("thing", train=world.view())
    before = ranked(engine, world.view(), [200])
    with pytest.raises(Unavailable, match="“thing” failed"):
        engine.train(world.keyword(ALL).view(), Task(), full=True)
    assert np.array_equal(ranked(engine, world.view(), [200]).scores, before.scores)


@pytest.mark.parametrize(
    ("score", "cause"), [("1 / 0", "ZeroDivision"), ("rows", "shape"), ("rows[:, 0] * 1e99", "finite")]
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_a_failing_model_is_listed_and_plain_distance_answers(start, world, registry, tmp_path, score, cause):
    drop(tmp_path / "plugins", BACKWARDS.format(score))
    found = ranked(start("thing", train=world.view()), world.view(), [200])
    assert set(world.subject[found.photos]) == {2}
    assert cause in registry.failures()[0].reason


def test_damaged_models_are_made_again(start, world, tmp_path):
    before = ranked(start(train=world.view()), world.view(), [200])
    for name in ("similarity-lrml", "fingerprints"):
        (tmp_path / "models" / f"{name}.npz").write_bytes(b"PK")
    assert start().outdated(world.view())
    assert np.array_equal(ranked(start(train=world.view()), world.view(), [200]).photos, before.photos)


def test_training_can_be_cancelled(start, world):
    engine, cancel = start(), Event()
    with pytest.raises(Cancelled):
        engine.train(world.view(), Task(lambda progress: progress.done > 500 and cancel.set(), cancel))
    assert engine.outdated(world.view())


@pytest.mark.parametrize("with_features", [0, 1, 2])
def test_with_next_to_nothing(start, with_features):
    world = World(photos=3).keyword(ALL[:1])
    world.present[with_features:] = False
    engine = start(train=world.view())
    assert len(ranked(engine, world.view(), [0]).photos) == max(0, with_features - 1)
    assert len(ranked(engine, world.view(), [2]).photos) == 0


def test_search_ranks_the_allowed_photos_that_have_features(world):
    world.present[:60] = False
    found = search(world.view().blocks["made"], world.names[3], 10, ALL < 120)
    assert set(found.photos) == set(range(63, 120, 6))


def test_an_export_of_a_real_file_is_the_first_match_and_a_duplicate(tmp_path, folder, photos):
    Image.fromarray(data.coffee()).save(original := folder / "coffee.jpg", quality=95)
    export, outside = folder / "export.jpg", tmp_path / "outside.png"
    with Image.open(original) as image:
        ImageEnhance.Brightness(image.crop((20, 14, 580, 386))).enhance(1.06).save(export)
        image.save(outside)
    with Library.open(tmp_path / "library", features=["classic"]) as library:
        library.index(folder)
        for colour, paths in photos.items():
            library.add_tag(colour, paths[:6])
        library.train()
        assert paths_of(library.similar(original, top=1)) == [export]
        assert paths_of(library.similar(outside, top=2)) == [original, export]
        assert [{photo.path for photo in group.photos} for group in library.duplicates()] == [
            {original, export}
        ]


def test_a_small_library_of_plain_pictures_is_ranked_by_what_stands_out(taught, photos):
    same = [
        match.photo.path in paths
        for paths in photos.values()
        for path in paths
        for match in taught.similar(path, top=5)
    ]
    assert np.mean(same) > 0.95
