import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.jobs import Task
from phototagger.learning.suggesting.fitting import stopgap
from phototagger.learning.suggesting.scene import Scene
from phototagger_plugins.baselines.neighbours import Neighbours
from tests.learning.suggesting.world import World

ANIMALS, BIRDS, TERN, GULL = 7, 6, 0, 1


@pytest.fixture
def world():
    world = World().keyword(np.arange(120))
    world.parents[[TERN, GULL, BIRDS, 2]] = BIRDS, BIRDS, ANIMALS, ANIMALS
    return world


def offered(engine, world, photo, min_confidence=0):
    found = engine.suggest(world.view(), np.array([photo]), 12, min_confidence)
    return dict(zip(found.tags.tolist(), found.confidence.tolist(), strict=True))


def test_by_default_parents_that_add_nothing_are_left_out(engine, world):
    engine.train(world.view(), Task())
    assert list(offered(engine, world, 120, None)) == [TERN]
    assert set(offered(engine, world, 120, 0.5)) == {TERN, BIRDS, ANIMALS}


def test_rejecting_a_child_says_nothing_about_its_parents(engine, world):
    world.reject(TERN, world.showing(TERN)[20:35])
    engine.train(world.view(), Task())
    assert offered(engine, world, 120)[BIRDS] > 0.7
    assert offered(engine, world, 234)[BIRDS] > 0.7


def test_a_parent_with_no_example_is_found_through_its_childs_name(engine):
    world = World(named=True)
    world.parents[TERN] = BIRDS
    found = engine.candidates(world.view(), BIRDS, 20, 0, None)
    assert set(world.subject[found.photos]) == {TERN}


def test_the_audit_leaves_implied_tags_alone(engine, world):
    world.tag(GULL, [3])
    engine.train(world.view(), Task())
    found = engine.doubtful(world.view(), 1000, None)
    assert (found.photos[0], found.tags[0]) == (3, GULL)
    assert not {BIRDS, ANIMALS} & set(found.tags)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    parents=st.tuples(*(st.integers(-1, tag - 1) for tag in range(8))),
    decisions=st.lists(st.tuples(st.integers(0, 11), st.integers(0, 7), st.booleans()), max_size=40),
    named=st.booleans(),
)
def test_any_tree_is_respected(parents, decisions, named):
    world = World(photos=12, tags=8, named=named)
    world.parents[:] = parents
    for photo, tag, yes in decisions:
        (world.tag if yes else world.reject)(tag, [photo])

    def line(tag):
        return {tag} | line(parents[tag]) if tag >= 0 else set()

    scene = Scene.of(world.view().snapshot())
    found = stopgap(Neighbours(), scene).suggest(scene, np.arange(12), np.arange(8), 8)
    confidences = {(photo, tag): confidence for photo, tag, confidence in zip(*found, strict=True)}
    for (photo, tag), confidence in confidences.items():
        held = set().union(*map(line, np.flatnonzero(world.states[photo] > 0)))
        assert tag not in held
        assert not line(tag) & set(np.flatnonzero(world.states[photo] < 0)) - held
        assert all(confidences[photo, above] >= confidence for above in line(tag) - held)
