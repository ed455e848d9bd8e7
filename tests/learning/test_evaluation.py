import json
from dataclasses import asdict
from threading import Event

import numpy as np
import pytest

from phototagger.errors import BadInput, Cancelled
from phototagger.jobs import Task
from phototagger.learning.evaluation import evaluate
from phototagger.registry import Registry
from tests.learning.suggesting.world import World

ALL = np.arange(240)


def card(world, least=None, task=None, name="neighbours"):
    return evaluate(world.view(), Registry(), name, {}, task or Task(), least)


def keyword(evaluation, tag):
    return next(score for score in evaluation.keywords if score.tag == str(tag))


@pytest.mark.parametrize("name", ["neighbours", "pmf-svn"])
def test_what_can_be_seen_scores_well_and_what_cannot_does_not(name):
    world = World().keyword(ALL[:200])
    world.tag(9, np.random.default_rng(0).choice(200, 20, replace=False))
    found = card(world, name=name)
    assert (found.suggester, found.held_out, found.photos) == (name, "photos", 200)
    assert keyword(found, 0).examples == 34
    assert min(found.precision, keyword(found, 0).precision, keyword(found, 0).recall) > 0.9
    assert keyword(found, 9).recall < 0.2


def test_whole_shoots_are_held_out_when_there_are_enough():
    world = World().keyword(ALL)
    world.set(folder=np.where(world.subject == 0, 99, ALL // 20))
    found = card(world)
    assert found.held_out == "shoots"
    assert (keyword(found, 0).recall, keyword(found, 0).precision) == (0, None)
    assert keyword(found, 1).recall > 0.8


def test_a_reviewed_photo_is_judged_only_on_what_was_asked():
    world = World().keyword(ALL[:120])
    world.accept(9, ALL[120:])
    world.reject(0, world.showing(0)[-3:])
    found = keyword(card(world, 0.05), 0)
    assert (found.suggested, found.precision) == (23, 20 / 23)


def test_the_curve_agrees_with_the_totals_and_all_is_json():
    found = card(World(noise=0.5).keyword(ALL), 0.3)
    point = next(point for point in found.curve if point.confidence == 0.3)
    assert point.precision == pytest.approx(found.precision)
    assert point.suggested == sum(score.suggested for score in found.keywords)
    assert found.curve[0].precision < found.curve[-1].precision
    assert json.loads(json.dumps(asdict(found), allow_nan=False))["min_confidence"] == 0.3


def test_silence_has_no_precision():
    found = card(World().keyword(ALL), 1.1)
    assert (found.precision, found.recall) == (None, 0)


@pytest.mark.parametrize("tagged", [0, 11])
def test_too_few_tags(tagged):
    with pytest.raises(BadInput, match=rf"needs 12 .* there are {tagged}"):
        card(World().keyword(ALL[:tagged]))


def test_it_can_be_cancelled():
    cancel = Event()
    with pytest.raises(Cancelled):
        card(World().keyword(ALL), task=Task(lambda _: cancel.set(), cancel))
