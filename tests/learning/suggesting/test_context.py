import numpy as np
import pytest

from phototagger.jobs import Task
from phototagger.learning.suggesting import holdout
from phototagger.learning.suggesting.scene import Scene
from tests.learning.suggesting.world import World

SHOOTS, EACH = 20, 30
FIRST_NAME = 6


def shoots(clue="time"):
    """Unrelated pictures in no order, of which three a shoot carry that shoot's name."""
    chance = np.random.default_rng(1)
    world = World(photos=SHOOTS * EACH, tags=FIRST_NAME + SHOOTS, noise=0.3, named=True)
    shoot = chance.permutation(SHOOTS * EACH) % SHOOTS
    jitter = chance.random(len(shoot))
    clues = {
        "time": shoot * 7 * 86400 + (10 + 8 * jitter) * 3600,
        "folder": shoot.astype(np.int32),
        "position": np.column_stack([40.02 + shoot + jitter / 1000, 8.02 + jitter / 1000]),
    }
    world.set(**{clue: clues[clue]})
    for number in range(SHOOTS):
        world.tag(FIRST_NAME + number, np.flatnonzero(shoot == number)[:3])
    return world, shoot


@pytest.mark.parametrize("trained", [False, True])
@pytest.mark.parametrize("clue", ["time", "folder", "position"])
def test_three_examples_offer_a_name_for_the_rest_of_its_shoot(engine, clue, trained):
    world, shoot = shoots(clue)
    view = world.view()
    if trained:
        engine.train(view, Task())
    for number in range(SHOOTS):
        best = engine.candidates(view, FIRST_NAME + number, EACH - 3, 0, None)
        assert np.mean(shoot[best.photos] == number) >= 0.9
        offered = engine.candidates(view, FIRST_NAME + number, 1000, None, None)
        assert len(offered.photos) >= 0.8 * (EACH - 3)
        assert np.mean(shoot[offered.photos] == number) >= 0.9


def test_a_name_typed_after_training_follows_its_shoot_in_a_keyworded_library(engine):
    world, shoot = shoots()
    names = world.states.copy()
    world.states[:] = 0
    engine.train(world.keyword(np.arange(300)).view(), Task())
    world.states[:, FIRST_NAME] = names[:, FIRST_NAME]
    best = engine.candidates(world.view(), FIRST_NAME, EACH - 3, 0, None)
    assert np.mean(shoot[best.photos] == 0) >= 0.9


def test_why_names_the_photos_of_the_same_day(engine):
    world, shoot = shoots()
    photo, elsewhere = np.flatnonzero(shoot == 0)[-1], np.flatnonzero(shoot == 1)[5:8]
    world.tag(FIRST_NAME, elsewhere[world.subject[elsewhere] != world.subject[photo]][:1])
    assert shoot[engine.why(world.view(), photo, FIRST_NAME, 3)[0]].tolist() == [0, 0, 0]


def test_one_undated_folder_gives_no_context():
    scene = Scene.of(World().keyword(np.arange(100)).view().snapshot())
    rows = np.arange(240)
    assert not scene.context.prior(rows, np.arange(12)).any()
    assert not scene.context.evidence(rows, rows % 6).any()


def test_calibration_holds_out_whole_shoots_and_photos_within_shoots():
    world, shoot = shoots()
    scene = Scene.of(world.keyword(np.arange(len(shoot))).view().snapshot())
    left = np.array([np.bincount(shoot, held.scene.keyworded) for held in holdout.rounds(scene)])
    assert (left == 0).sum() >= 5
    assert ((left > 0) & (left < EACH)).sum() >= 20
