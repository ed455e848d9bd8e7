"""The image and text networks, as graphs that give unit rows."""

from collections.abc import Mapping

import numpy as np

from phototagger.plugin_api import Tick
from phototagger_plugins.siglip2 import merging
from phototagger_plugins.siglip2.graph import EPSILON, Graph
from phototagger_plugins.siglip2.weights import HEAD_WIDTH, Linear, Tower

TOKENS_AFTER_LAYER = {3: 150, 4: 120, 5: 96, 6: 80, 7: 64}
"""Of 196. Merging any earlier costs much more accuracy for the time that it saves."""


def image_graph(
    graph: Graph, tower: Tower, tick: Tick, schedule: Mapping[int, int] = TOKENS_AFTER_LAYER
) -> bytes:
    """Takes `pixels`, (batch, side, side, 3) bytes."""
    count = len(tower.positions)
    tokens, sizes, bias = (
        _embed_patches(graph, tower),
        graph.op("Identity", np.ones((1, 1, count), np.float32)),
        None,
    )
    for number, layer in enumerate(tower.layers(tick)):
        tokens, attention = graph.attend(layer, tokens, tokens, bias)
        if keep := schedule.get(number):
            tokens, sizes = merging.merge(graph, tokens, sizes, attention, tower.heads, keep)
            bias = merging.attention_bias(graph, sizes)
        tokens = graph.feed_forward(tokens, layer)
    return graph.finish(graph.unit(_pool(graph, tower, tokens, bias)), "batch", tower.width)


def text_graph(graph: Graph, tower: Tower, tick: Tick) -> bytes:
    """Takes `tokens`, (batch, positions, width) rows of the token table."""
    tokens = graph.input("tokens", np.float32, "batch", *tower.positions.shape)
    tokens = graph.exact(tokens, Linear(tower.rotation, tower.positions @ tower.rotation))
    for number, layer in enumerate(tower.layers(tick), 1):
        # Only the last token is read in the end.
        asking = graph.op("Gather", tokens, np.array([-1]), axis=1) if number == tower.depth else tokens
        tokens, _ = graph.attend(layer, asking, tokens)
        tokens = graph.feed_forward(tokens, layer)
    head = tower.after_norm("final_layer_norm", tower.linear("head."))
    row = graph.reshape(graph.exact(graph.divide_by_rms(tokens, tower.width), head), 0, tower.width)
    return graph.finish(graph.unit(row), "batch", tower.width)


def _embed_patches(graph: Graph, tower: Tower) -> str:
    kernel = tower.tensor("embeddings.patch_embedding.weight")
    patch, across = kernel.shape[-1], round(len(tower.positions) ** 0.5)
    pixels = graph.input("pixels", np.uint8, "batch", across * patch, across * patch, 3)
    grid = graph.op(
        "Transpose", graph.reshape(pixels, 0, across, patch, across, patch * 3), perm=[0, 1, 3, 2, 4]
    )
    patches = graph.reshape(grid, 0, across**2, -1)
    weight = kernel.transpose(2, 3, 1, 0).reshape(-1, tower.width)
    bias = tower.tensor("embeddings.patch_embedding.bias") + tower.positions
    # Bytes stand for -1 to 1.
    return graph.project_bytes(
        patches, Linear(weight / 127.5, bias - weight.sum(axis=0)).then(tower.rotation)
    )


def _pool(graph: Graph, tower: Tower, tokens: str, bias: str | None) -> str:
    """Attention with one constant query. Keys fold into the query, and values are projected after pooling."""
    op, heads, width = graph.op, tower.heads, tower.width
    query, key, value = tower.linear("head.attention.in_proj_").split(3)
    key, value = (tower.after_norm("post_layernorm", linear) for linear in (key, value))
    probe = (tower.tensor("head.probe").ravel() @ query.weight + query.bias) * HEAD_WIDTH**-0.5
    probes = (key.weight * probe).reshape(width, heads, -1).sum(axis=2).T[:, None]

    normed = graph.reshape(graph.divide_by_rms(tokens, width), 0, 1, -1, width)
    pooled = op("MatMul", graph.softmax(graph.dot_rows(probes, normed), bias), normed)
    by_head = Linear(value.weight.reshape(width, heads, -1).swapaxes(0, 1), value.bias.reshape(heads, 1, -1))
    mixed = graph.reshape(graph.exact(pooled, by_head), 0, width)
    row = graph.exact(mixed, tower.linear("head.attention.out_proj."))
    normed = op(
        "LayerNormalization",
        row,
        *map(tower.tensor, ("head.layernorm.weight", "head.layernorm.bias")),
        epsilon=EPSILON,
    )
    hidden = graph.gelu(graph.exact(normed, tower.linear("head.mlp.fc1.")))
    return op("Add", row, graph.exact(hidden, tower.linear("head.mlp.fc2.")))
