import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phototagger.plugin_api import Block, Space, nearest, space, top_k


def block(width, sections=(), scale=1.0, seed=0):
    rows = np.random.default_rng(seed).random((200, width), np.float32) * np.float32(scale)
    return Block(rows, np.ones(200, bool), "look", sections)


def prepared(blocks, weights=None):
    return Space.fit(blocks, weights).rows(blocks, 200)


def test_sections_count_alike_whatever_their_width_and_unit():
    rows = prepared({"raw": block(50, (40, 10), scale=np.repeat([1000, 0.01], (40, 10)))})
    assert np.sum(rows[:, :40] ** 2) / len(rows) == pytest.approx(0.5, abs=0.03)


def test_blocks_share_the_cosine_by_their_weights():
    rows = prepared({"a": block(30), "b": block(5, scale=100)}, {"a": 3})
    assert np.sum(rows[:, :30] ** 2, axis=1) == pytest.approx(0.75, abs=1e-5)


def test_absent_rows_count_for_nothing():
    blocks = {"a": block(6), "b": block(4, seed=1)}
    blocks["b"].present[:50] = False
    before = prepared(blocks)
    blocks["b"].rows[:50] = 1e6
    assert np.array_equal(before, prepared(blocks))
    assert np.linalg.norm(before[:50, :6], axis=1) == pytest.approx(1)


def test_one_rare_feature_does_not_make_two_photos_alike():
    raw = block(64, (64,))
    raw.rows[:, 0] = 0
    raw.rows[:2, 0] = 100
    rows = prepared({"raw": raw})
    assert rows[0] @ rows[1] < 0.4


@given(st.lists(st.integers(-5, 5), max_size=30), st.integers(0, 40))
def test_top_k_is_the_start_of_a_sort(values, k):
    scores = np.array(values, float)
    assert scores[top_k(scores, k)].tolist() == sorted(values, reverse=True)[:k]


@pytest.mark.parametrize("k", [3, 500])
def test_nearest_in_slices_equals_the_whole_product(k, monkeypatch):
    monkeypatch.setattr(space, "CELLS", 1500)
    rows = prepared({"a": block(8)})
    whole = rows @ rows.T
    np.fill_diagonal(whole, -np.inf)
    places, products = nearest(rows, rows, k, skip=np.arange(200))
    assert np.allclose(products, -np.sort(-whole)[:, : min(k, 199)], atol=1e-5)
    assert np.allclose(products, np.take_along_axis(whole, places, 1), atol=1e-5)
