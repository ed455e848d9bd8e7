from dataclasses import replace

import numpy as np
import pytest

from phototagger.plugin_api import Block
from phototagger_plugins.pmf_svn.factors import semantic_neighbours
from phototagger_plugins.pmf_svn.landmarks import Landmarks
from phototagger_plugins.pmf_svn.suggester import PmfSvn
from tests.learning.suggesting.world import World

TAGS, NEW = np.arange(12), np.arange(120, 240)
SETTINGS = {
    "ours": {},
    "no factors": {"factors": 0},
    "few landmarks": {"landmarks": 32},
    "PMF": {"content": False, "pull": 0.0},
    "PMF-VN": {"content": False, "dissent": 1.0},
    "PMF-SVN": {"content": False, "dissent": 0.0},
}


@pytest.fixture
def world():
    return World().keyword(np.arange(120))


def content(model, photos, tag):
    sight = model.landmarks.see(photos, np.arange(len(photos)))
    return model.seen_in(sight, photos.ids, np.array([tag]))[:, 0]


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_every_setting_scores_photos_it_never_saw_and_survives_storage(world, settings):
    suggester, new = PmfSvn(**settings), world.view().photos.take(NEW)
    model = suggester.fit(world.view(photos=120).snapshot())
    scores = model.score(new, TAGS)
    assert scores.argmax(axis=1).tolist() == world.subject[NEW].tolist()
    assert suggester.restore(model.arrays()).score(new, TAGS) == pytest.approx(scores, abs=1e-5)


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_an_update_moves_similar_photos_the_right_way(world, settings):
    world.tag(8, np.concatenate([world.showing(0)[:10], world.showing(1)[:10]]))
    suggester, asked = PmfSvn(**settings), world.view().photos.take(np.array([234, 235]))
    model = suggester.fit(world.view().snapshot())
    world.accept(8, world.showing(0)[20:35])
    world.reject(8, world.showing(1)[20:35])
    updated = suggester.update(model, world.view().snapshot(), np.array([8]))
    change = updated.score(asked, TAGS) - model.score(asked, TAGS)
    assert change[0, 8] > 0.03
    assert change[1, 8] < -0.03
    assert change[:, :8] == pytest.approx(0, abs=1e-5)


def test_a_quick_update_gives_the_content_term_of_a_full_fit(world):
    suggester = PmfSvn()
    model = suggester.fit(world.view().snapshot())
    world.accept(0, [126, 132, 1])
    world.reject(0, [127, 2, 6])
    world.tag(0, [12], 0)
    world.tag(9, [6, 12])
    snapshot = world.view().snapshot()
    quick, full = suggester.update(model, snapshot, np.array([0, 9])), suggester.fit(snapshot)
    new = snapshot.photos.take(NEW)
    assert content(quick, new, 0) == pytest.approx(content(full, new, 0), abs=0.03)


def test_the_content_term_leaves_a_photos_own_decision_out(world):
    world.accept(3, [200])
    model = PmfSvn().fit(world.view().snapshot())
    for photo in (3, 200):
        without = World().keyword(np.arange(120))
        without.accept(3, [200])
        without.states[photo] = 0
        asked = world.view().photos.take(np.array([photo]))
        expected = content(PmfSvn().fit(without.view().snapshot()), asked, 3)
        assert content(model, asked, 3) == pytest.approx(expected, abs=0.01)


def test_neighbours_with_other_keywords_weigh_less_or_nothing(world):
    world.states[world.showing(0)[10:20]] = 0
    world.tag(8, world.showing(0)[10:20])
    photos = world.view().photos
    landmarks = Landmarks.choose(photos, 500, seed=0)
    differing = np.isin(landmarks.ids[: landmarks.voters], world.showing(0)[10:20])
    hard, soft, none = (
        semantic_neighbours(landmarks, photos, np.array([0]), dissent, lambda _: None)
        .toarray()[0, differing]
        .sum()
        for dissent in (0, 0.25, 1)
    )
    assert hard == 0 < soft < none / 2


def test_a_name_helps_a_new_keyword_and_fades_with_examples():
    def help_from_name(examples):
        world = World(noise=0.25, named=True)
        snapshot = world.keyword(world.showing(0)[:examples]).view().snapshot()
        asked = snapshot.photos.take(world.showing(0)[-10:])
        named, unnamed = (PmfSvn(names=names).fit(snapshot).score(asked, TAGS[:1]) for names in (True, False))
        return np.mean(named - unnamed)

    assert help_from_name(3) > 3 * help_from_name(30) > 0


def test_a_private_name_counts_for_nothing():
    world = World(named=True)
    world.names[0] = world.names[1]  # to the model, the name of the dog means another subject
    snapshot = world.keyword(world.showing(0)[:5]).view().snapshot()
    pairs = np.arange(240), np.zeros(240, int)
    named, unnamed = (
        PmfSvn().fit(each).judge(snapshot.photos, TAGS[:1])
        for each in (snapshot, replace(snapshot, names={}))
    )
    assert named.scores == pytest.approx(unnamed.scores)
    assert named.evidence(*pairs) == pytest.approx(unnamed.evidence(*pairs))


def test_a_photos_other_tags_complete_it():
    world = World(photos=400, noise=3)
    for tag in range(4):
        world.tag(tag, np.arange(tag, 400, 4))
        world.tag(tag + 4, np.arange(tag, 360, 4))
    snapshot = world.view().snapshot()
    scores = PmfSvn().fit(snapshot).score(snapshot.photos.take(np.arange(360, 400)), TAGS[4:8])
    assert scores.argmax(axis=1).tolist() == [0, 1, 2, 3] * 10


def test_the_section_in_which_examples_agree_is_not_drowned_by_the_others(world):
    snapshot = world.view().snapshot()
    noise = np.random.default_rng(0).standard_normal((240, 5 * 48), np.float32)
    block = Block(np.hstack([world.rows, noise]), world.present, "look", (48,) * 6)
    photos = replace(snapshot.photos, blocks={"made": block})
    scores = PmfSvn().fit(replace(snapshot, photos=photos)).score(photos.take(NEW), TAGS)
    assert scores[np.arange(120), world.subject[NEW]].mean() > 0.75
