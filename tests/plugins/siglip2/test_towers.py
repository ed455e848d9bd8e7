import numpy as np
import pytest
from safetensors.numpy import load_file

from phototagger.plugin_api import no_tick
from phototagger_plugins.siglip2.graph import Graph
from phototagger_plugins.siglip2.int8 import Int8Graph, overflow_probe
from phototagger_plugins.siglip2.merging import merge
from phototagger_plugins.siglip2.runtime import open_session, overflows
from phototagger_plugins.siglip2.towers import image_graph, text_graph
from phototagger_plugins.siglip2.weights import Linear, Tower
from tests.plugins.siglip2.tiny import ACROSS, LENGTH, PATCH, Plain


def test_rewriting_the_image_tower_changes_nothing(tiny_folder, pictures):
    checkpoint = tiny_folder / "model.safetensors"
    picture = pictures[0].resize((ACROSS * PATCH,) * 2)
    session = open_session(image_graph(Graph(), Tower(checkpoint, "vision_model"), no_tick, schedule={}))
    (rows,) = session.run(None, {"pixels": np.asarray(picture)[None]})
    np.testing.assert_allclose(
        rows[0], Plain(load_file(checkpoint), "vision_model").image(picture), atol=1e-5
    )


def test_rewriting_the_text_tower_changes_nothing(tiny_folder):
    checkpoint, ids = tiny_folder / "model.safetensors", np.arange(LENGTH)
    tower = Tower(checkpoint, "text_model")
    session = open_session(text_graph(Graph(), tower, no_tick))
    (rows,) = session.run(None, {"tokens": tower.token_table()[:LENGTH][None]})
    np.testing.assert_allclose(rows[0], Plain(load_file(checkpoint), "text_model").text(ids), atol=1e-5)


def test_the_nearest_tokens_merge_by_the_attention_they_get():
    tokens = np.float32([[[1, 0, 0], [0, 1, 0], [1, 0.1, 0], [0, 0, 1]]])
    attention = np.tile(np.float32([0.1, 0.4, 0.3, 0.2]), (1, 1, 4, 1))
    graph = Graph()
    given = [graph.op("Identity", array) for array in (tokens, np.ones((1, 1, 4), np.float32), attention)]
    merged, sizes = merge(graph, *given, heads=1, keep=3)
    table = graph.op("Concat", merged, graph.reshape(sizes, 1, 3, 1), axis=2)
    rows = sorted(open_session(graph.finish(table)).run(None, {})[0][0].tolist())
    np.testing.assert_allclose(rows, [[0, 0, 1, 1], [0, 1, 0, 1], [1, 0.075, 0, 2]], atol=1e-5)


def test_a_huge_token_leaves_the_others_accurate():
    random, graph = np.random.default_rng(0), Int8Graph()
    hidden, weight = random.random((1, 8, 64), np.float32), random.standard_normal((64, 64), np.float32)
    hidden[0, 0, 0] = 1500
    given = graph.input("hidden", np.float32, *hidden.shape)
    made = graph.project_hidden(given, Linear(weight, np.zeros(64, np.float32)))
    (product,) = open_session(graph.finish(made), wide=True).run(None, {given: hidden})
    np.testing.assert_allclose(product[0, 1:], hidden[0, 1:] @ weight, atol=0.2)


def test_the_wide_kernels_pass_the_overflow_probe():
    (means,) = open_session(overflow_probe(), wide=True).run(
        None, {"bytes": np.full((64, 64), 255, np.uint8)}
    )
    assert means == pytest.approx(255)


def test_a_sum_that_falls_short_counts_as_overflow():
    graph = Graph()
    short = Linear(np.eye(4, dtype=np.float32) * 0.9, np.zeros(4, np.float32))
    assert overflows(graph.finish(graph.project_bytes(graph.input("bytes", np.uint8, 4, 4), short)))
