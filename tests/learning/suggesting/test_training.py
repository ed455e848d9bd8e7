from threading import Event

import numpy as np
import pytest

from phototagger.errors import Cancelled, Unavailable
from phototagger.jobs import Task
from tests.learning.suggesting.world import World

NEW = np.arange(120, 240)


@pytest.fixture
def world():
    return World().keyword(np.arange(90))


@pytest.mark.parametrize("name", ["pmf-svn", "neighbours", "centroid"])
def test_another_process_answers_from_the_stored_model(open_engine, world, name):
    first, second, view = open_engine(name), open_engine(name), world.view()
    assert second.outdated(view)
    assert second.learnt_at is None
    first.train(view, Task())
    assert not second.outdated(view)
    assert second.learnt_at == first.learnt_at
    np.testing.assert_allclose(second.suggest(view, NEW, 3, 0), first.suggest(view, NEW, 3, 0), atol=1e-5)


def test_a_page_is_learnt_without_a_full_refit_and_many_bring_one(any_engine, world):
    any_engine.train(world.view(), Task())
    basis = any_engine.profile_stamp
    world.accept(0, world.showing(0)[20:30])
    assert any_engine.outdated(world.view())
    any_engine.train(world.view(), Task())
    assert not any_engine.outdated(world.view())
    assert any_engine.profile_stamp == basis
    world.accept(1, world.showing(1)[20:30])
    any_engine.train(world.view(), Task())
    assert any_engine.profile_stamp != basis


def test_a_small_update_reaches_the_queue_of_a_large_library(engine):
    world = World(photos=2400).keyword(np.arange(120))
    world.states[world.showing(5)] = 0
    engine.train(world.view(), Task())
    basis = engine.profile_stamp
    world.accept(5, world.showing(5)[-12:])
    engine.train(world.view(), Task())
    queue = engine.confident(world.view(), None, None, Task())
    assert engine.profile_stamp == basis
    assert set(queue.photos[queue.tags == 5]) == set(world.showing(5)[:-12])
    assert len(set(queue.keys())) == len(queue.keys()) > 2000


def test_new_and_redrawn_photos_are_scored_as_they_are_now(any_engine, world):
    any_engine.train(world.view(photos=230), Task())
    assert any_engine.suggest(world.view(photos=230), np.array([200]), 1, 0).tags.tolist() == [2]
    world.rows[200] = world.rows[203]
    world.set(pixels=np.where(np.arange(240) == 200, 999, world.columns.pixels))
    for _ in ("before training", "after"):
        assert any_engine.suggest(world.view(), np.array([200, 235]), 1, 0).tags.tolist() == [5, 1]
        queue = any_engine.confident(world.view(), None, None, Task())
        assert queue.tags[queue.photos == 200].tolist() == [5]
        assert 235 in queue.photos
        any_engine.train(world.view(), Task())


def test_a_model_is_not_used_on_other_features_or_settings(open_engine, world):
    engine = open_engine()
    engine.train(world.view(), Task())
    assert open_engine(ridge=2.0).outdated(world.view())
    world.rows, world.version = world.rows[:, ::-1], "2"
    assert engine.outdated(world.view())
    assert engine.suggest(world.view(), NEW, 1, 0).tags.tolist() == world.subject[NEW].tolist()


def test_a_catalogue_restored_to_an_earlier_day_works(engine, world):
    engine.train(world.view(), Task())
    assert engine.suggest(world.view(photos=150, tags=8), np.array([140]), 1, 0).tags.tolist() == [2]


def test_a_damaged_model_is_made_again(open_engine, world, tmp_path):
    open_engine().train(world.view(), Task())
    (tmp_path / "suggester.npz").write_bytes(b"PK nonsense")
    engine = open_engine()
    assert engine.outdated(world.view())
    engine.train(world.view(), Task())
    assert not open_engine().outdated(world.view())


def test_a_failed_training_leaves_the_old_model_in_use(open_engine, world):
    engine = open_engine("centroid", fault="crowded")
    engine.train(world.view(), Task())
    learnt_at = engine.learnt_at
    world.keyword(np.arange(200))
    with pytest.raises(Unavailable, match="centroid"):
        engine.train(world.view(), Task())
    assert engine.learnt_at == learnt_at
    assert engine.suggest(world.view(), np.array([231]), 1, 0).tags.tolist() == [3]


@pytest.mark.parametrize(("fault", "message"), [("shape", "shape"), ("nan", "finite")])
def test_broken_scores_are_refused(open_engine, world, fault, message):
    with pytest.raises(Unavailable, match=message):
        open_engine("centroid", fault=fault).train(world.view(), Task())


def test_training_reports_rising_progress_and_can_be_cancelled(engine, world):
    done, cancel = [], Event()

    def watch(progress):
        done.append(progress.done / progress.total)
        if done[-1] > 0.7:
            cancel.set()

    with pytest.raises(Cancelled):
        engine.train(world.view(), Task(watch, cancel))
    assert done == sorted(done)
    assert engine.learnt_at is None
