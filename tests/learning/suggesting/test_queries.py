import numpy as np
import pytest

from phototagger.jobs import Task
from phototagger.learning.suggesting import situation
from phototagger.learning.suggestions import DEFAULT_CONFIDENCE
from phototagger.plugin_api import Origin
from tests.learning.suggesting.world import World

NEW = np.arange(120, 240)
BEFORE_AND_AFTER_TRAINING = pytest.mark.parametrize("trained", [False, True])


@pytest.fixture
def world():
    return World().keyword(np.arange(120))


def viewed(engine, world, trained=True):
    view = world.view()
    if trained:
        engine.train(view, Task())
    return view


def confidences(engine, view, tag):
    found = engine.candidates(view, tag, 10_000, 0, None)
    return np.bincount(found.photos, found.confidence, len(view.photos))


@BEFORE_AND_AFTER_TRAINING
def test_new_photos_get_their_subject_and_nothing_else(any_engine, world, trained):
    found = any_engine.suggest(viewed(any_engine, world, trained), NEW[::-1], 5, None)
    assert found.photos.tolist() == NEW[::-1].tolist()
    assert found.tags.tolist() == world.subject[NEW[::-1]].tolist()


def test_confidences_are_probabilities(any_engine):
    world = World(photos=1500, noise=0.55).keyword(np.arange(600))
    found = any_engine.suggest(viewed(any_engine, world), np.arange(600, 1500), 3, 0)
    right, bins = found.tags == world.subject[found.photos], (found.confidence * 5).astype(int)
    assert 0.2 < right.mean() < 0.33
    assert np.abs(np.bincount(bins, found.confidence - right)).sum() / len(right) < 0.06


@BEFORE_AND_AFTER_TRAINING
def test_five_examples_of_the_only_keyword_do_not_claim_every_photo(engine, trained):
    world = World()
    world.keyword(world.showing(2)[:5])
    found = engine.candidates(viewed(engine, world, trained), 2, 200, None, None)
    assert set(world.subject[found.photos]) == {2}
    assert len(found.photos) > 25


def test_five_examples_start_a_keyword_that_is_newer_than_the_model(any_engine, world):
    any_engine.train(world.view(tags=8), Task())
    world.tag(10, world.showing(3)[-5:])
    found = any_engine.candidates(world.view(), 10, 20, 0, None)
    assert world.subject[found.photos].tolist() == [3] * 20


@pytest.mark.parametrize("retrained", [False, True])
def test_decisions_move_similar_photos_the_right_way(engine, retrained):
    world = World().keyword(np.arange(36))
    world.tag(8, [0, 6, 1, 7])
    before = confidences(engine, viewed(engine, world), 8)
    liked, disliked = world.showing(0)[6:], world.showing(1)[6:]
    world.accept(8, liked[:4])
    world.reject(8, disliked[:4])
    after = confidences(engine, viewed(engine, world, retrained), 8)
    assert after[liked[4:]].mean() > before[liked[4:]].mean() + 0.05
    assert after[disliked[4:]].mean() < 0.85 * before[disliked[4:]].mean()


def test_an_undone_page_leaves_no_trace(engine, world):
    before = confidences(engine, viewed(engine, world), 1)
    world.reject(1, world.showing(1)[-8:])
    viewed(engine, world)
    world.tag(1, world.showing(1)[-8:], 0)
    assert confidences(engine, world.view(), 1) == pytest.approx(before, abs=0.02)


def test_a_review_page_says_next_to_nothing_about_other_tags(engine, world):
    unseen = world.showing(1)[-5:]
    world.accept(9, world.showing(1)[20:-5])
    reviewed = confidences(engine, viewed(engine, world), 1)[unseen]
    world.tag(9, world.showing(1)[20:-5])
    engine.train(world.view(), Task(), full=True)
    typed = confidences(engine, world.view(), 1)[unseen]
    assert reviewed.min() > 0.75 > typed.mean()


def test_only_allowed_photos_and_offerable_tags_come_back(engine, world):
    world.offerable[1] = False
    view, allowed = viewed(engine, world), np.arange(240) >= 200
    assert 1 not in engine.suggest(view, NEW, 12, 0).tags
    assert engine.candidates(view, 1, 500, 0, allowed).photos.min() == 200
    found = engine.confident(view, None, allowed, Task())
    assert set(found.photos) == set(range(200, 240)) - set(world.showing(1))


@BEFORE_AND_AFTER_TRAINING
def test_the_queue_agrees_with_suggest_and_drops_what_was_decided(engine, world, trained):
    view = viewed(engine, world, trained)
    queue = engine.confident(view, None, None, Task())
    assert set(queue.keys()) == set(engine.suggest(view, np.arange(240), 12, DEFAULT_CONFIDENCE).keys())
    world.accept(0, [120])
    world.reject(1, [121])
    assert set(engine.confident(world.view(), None, None, Task()).photos) == set(NEW[2:])


@pytest.mark.parametrize("photos", [240, 1500])
def test_a_selection_gets_the_tags_that_most_of_it_needs(engine, photos):
    world = World(photos).keyword(np.arange(120))
    most, half = world.showing(4)[20:], world.showing(2)[20::2]
    selection = np.concatenate([np.arange(120), half, most, *(world.showing(n)[20::4] for n in (0, 1, 3))])
    found = engine.suggest_together(viewed(engine, world), selection, 2)
    assert [(set(each.tags), set(each.photos)) for each in found] == [({4}, set(most)), ({2}, set(half))]


@BEFORE_AND_AFTER_TRAINING
def test_why_shows_the_examples_that_look_alike(any_engine, world, trained):
    world.tag(8, np.arange(60))
    photos, weights = any_engine.why(viewed(any_engine, world, trained), 123, 8, 5)
    assert world.subject[photos].tolist() == [3] * 5
    assert photos.max() < 60
    assert weights.tolist() == sorted(weights, reverse=True)


def test_the_audit_finds_planted_tags_and_spares_confirmed_ones(any_engine, world):
    planted = np.array([3, 40, 77])
    world.states[planted] = 0
    world.states[planted, (world.subject[planted] + 1) % 6] = Origin.FILE
    found = any_engine.doubtful(viewed(any_engine, world), 3, None)
    assert set(found.photos) == set(planted)
    world.tag(4, [3], Origin.CONFIRMED)
    world.states[40] = 0
    world.tag(0, [200])
    assert set(any_engine.doubtful(world.view(), 2, None).photos) == {77, 200}


def test_a_photos_profile_does_not_betray_its_own_tags(engine, world):
    assert engine.profile(world.view(), world.view().photos) is None
    world.states[0] = 0
    world.tag(1, [0])
    view = viewed(engine, world)
    rows = engine.profile(view, view.photos).rows
    assert rows[0] @ rows[126] > 5 * rows[0] @ rows[127]


def test_a_shortlist_finds_what_scoring_everything_finds(engine, monkeypatch):
    world = World(photos=900, noise=0.25, named=True).keyword(np.arange(120))
    engine.train(world.view(photos=800), Task())
    world.accept(2, world.showing(2)[30:34])
    view = world.view()
    exact = [engine.candidates(view, tag, 40, 0, None) for tag in (1, 2)]
    monkeypatch.setattr(situation, "SMALL", 0)
    for tag, whole in zip((1, 2), exact, strict=True):
        short = engine.candidates(view, tag, 40, 0, None)
        assert np.isin(whole.photos, short.photos).mean() >= 0.8
        assert short.photos.max() >= 800


@BEFORE_AND_AFTER_TRAINING
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    ("photos", "tagged", "present"),
    [(1, 0, 0), (1, 0, 1), (1, 1, 1), (2, 1, 2), (9, 0, 9), (9, 9, 4), (9, 1, 9)],
)
def test_tiny_libraries_work(any_engine, trained, named, photos, tagged, present):
    world = World(photos, named=named).keyword(np.arange(tagged))
    world.present[present:] = False
    view, every = viewed(any_engine, world, trained), np.arange(photos)
    results = [
        any_engine.suggest(view, every, 3, 0),
        any_engine.suggest(view, every[:0], 3, None),
        any_engine.candidates(view, 0, 5, 0, None),
        any_engine.confident(view, 0, None, Task()),
        any_engine.doubtful(view, 5, None),
        *any_engine.suggest_together(view, every, 3),
    ]
    for found in results:
        assert (found.photos < present).all()
        assert ((found.confidence >= 0) & (found.confidence < 1)).all()
        assert not world.states[found.photos, found.tags].any()
    assert set(any_engine.why(view, photos - 1, 0, 3)[0]) <= {0, 6}
    assert any_engine.outdated(view) == bool(present and not trained)


@BEFORE_AND_AFTER_TRAINING
def test_names_alone_give_a_cold_start_and_are_silent_about_what_is_absent(any_engine, trained):
    world = World(named=True)
    view = viewed(any_engine, world, trained)
    for found in (
        any_engine.suggest(view, np.arange(240), 3, None),
        any_engine.confident(view, None, None, Task()),
    ):
        assert len(found.photos) > 220
        assert np.mean(found.tags == world.subject[found.photos]) > 0.98
    assert set(any_engine.candidates(view, 2, 40, 0, None).photos) == set(world.showing(2))
    assert not any_engine.candidates(view, 9, 40, None, None).photos.size


def test_a_keyword_newer_than_the_model_is_suggested_at_once(engine, world):
    world.states[world.showing(5)] = 0
    engine.train(world.view(), Task())
    world.tag(9, world.showing(5)[:8])
    assert engine.suggest(world.view(), world.showing(5)[8:], 1, 0).tags.tolist() == [9] * 32


@pytest.mark.parametrize("origin", [Origin.FILE, Origin.TYPED])
def test_photos_keyworded_before_a_keyword_existed_do_not_silence_it(engine, origin):
    world = World(photos=480)
    world.states[np.arange(240), world.subject[:240]] = origin
    engine.train(world.view(), Task())
    world.tag(9, world.showing(2)[-5:])
    for full in (None, False, origin == Origin.FILE):
        if full is not None:
            engine.train(world.view(), Task(), full)
        found = engine.candidates(world.view(), 9, 480, None, None)
        assert set(world.subject[found.photos]) == {2}
        assert len(found.photos) > 37


def test_a_rejected_page_reranks_a_keyword_that_has_only_its_name(engine):
    world = World(named=True)
    world.names[8] = 0.75 * world.names[0] + 0.6 * world.names[1]
    assert np.mean(world.subject[engine.candidates(world.view(), 8, 15, 0, None).photos] == 0) > 0.6
    world.reject(8, world.showing(0)[:15])
    assert np.mean(world.subject[engine.candidates(world.view(), 8, 15, 0, None).photos] == 1) > 0.9
