from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from phototagger.catalog.mirror import PhotoColumns, State
from phototagger.errors import Cancelled
from phototagger.jobs import Task
from phototagger.learning import groups, pairs
from phototagger.learning.embedding import Embedding
from phototagger.learning.view import View
from phototagger.plugin_api import no_tick, unit

A, B, C = np.eye(3, dtype=np.float32)


def turned(*degrees):
    """Fingerprints on the way from A to B."""
    return [A * np.cos(angle) + B * np.sin(angle) for angle in np.radians(degrees)]


def library(rows, **columns):
    count = len(rows)
    usual = {"alive": True, "pixels": np.arange(1, count + 1), "folder": 0, "time": np.nan}
    photos = PhotoColumns(
        **{name: np.broadcast_to(value, count) for name, value in (usual | columns).items()}
    )
    prints = Embedding(None, {}, count, np.array(rows, np.float32), photos.pixels * photos.alive)
    return View(State(1, photos), {}, {}, {}, np.zeros(1, bool)), prints


def bursts(rows, **columns):
    return groups.bursts(*library(rows, **columns), np.arange(len(rows))).tolist()


def duplicates(rows, allowed=None, **columns):
    found = groups.duplicates(*library(rows, **columns), allowed, Task())
    return [(group.photos.tolist(), group.exact) for group in found]


def test_a_burst_is_close_in_time_and_alike():
    assert bursts([A, A, B, B, B], time=[0.0, 1, 2, 3, 300]) == [0, 0, 2, 2, 4]


def test_a_burst_stays_in_its_shoot():
    assert bursts([A, A], time=[0.0, 1], folder=[1, 2]) == [0, 1]


def test_a_misfire_does_not_break_a_burst():
    assert bursts([A, C, A], time=[2.0, 1, 0]) == [2, 1, 2]


def test_a_slow_pan_is_not_one_burst():
    assert bursts(turned(0, 25, 50, 75, 100), time=np.arange(5.0)) == [0, 0, 0, 3, 3]


def test_a_time_lapse_is_not_one_burst():
    assert max(np.bincount(bursts([A] * 500, time=np.arange(500) * 5.0))) == 12


def test_undated_photos_must_be_near_identical_and_in_one_folder():
    assert bursts(turned(0, 10, 55, 0), folder=[1, 1, 1, 2]) == [0, 0, 2, 3]


def test_photos_without_features_stand_alone():
    assert bursts([A, A, A], time=[0.0, 1, 2], pixels=[1, 0, 0]) == [0, 1, 2]


def test_bursts_follow_a_corrected_date():
    view, prints = library([A, A], time=[0.0, 900])
    assert groups.bursts(view, prints, np.array([1, 0])).tolist() == [1, 0]
    view = replace(view, state=State(2, replace(view.state.photos, time=np.zeros(2))))
    assert groups.bursts(view, prints, np.array([1, 0])).tolist() == [0, 0]


def test_exact_and_near_duplicates():
    rows, pixels = [*turned(0, 10, 0), C, C, B], [1, 2, 1, 3, 3, 4]
    assert duplicates(rows, pixels=pixels) == [([3, 4], True), ([0, 1, 2], False)]
    assert duplicates(rows, np.arange(6) % 2 == 0, pixels=pixels) == [([0, 2], True)]


def test_undecodable_and_forgotten_photos_are_no_duplicates():
    assert duplicates([A] * 4, pixels=[0, 0, 1, 1], alive=[True, True, True, False]) == []
    assert duplicates([A], alive=False) == []


def test_the_next_frame_is_no_duplicate_but_an_export_is():
    assert duplicates(turned(0, 35, -35), time=[0.0, 1, 0]) == [([0, 2], False)]


def test_looking_for_duplicates_can_be_cancelled():
    (cancel := Event()).set()
    with pytest.raises(Cancelled):
        groups.duplicates(*library([A, A]), None, Task(cancel=cancel))


def test_nearly_all_close_pairs_are_found_among_many():
    chance = np.random.default_rng(0)
    rows = unit(chance.standard_normal((2 * pairs.FEW, 96), np.float32))
    rows[:200] = unit(rows[200:400] + 0.03 * chance.standard_normal((200, 96), np.float32))
    found = {
        tuple(sorted(pair)) for pair in pairs.close_pairs(rows, np.arange(len(rows)), 0.7, no_tick).T.tolist()
    }
    assert found <= {(n, n + 200) for n in range(200)}
    assert len(found) >= 195
