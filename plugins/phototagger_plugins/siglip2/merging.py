"""Merges look-alike tokens, so that later layers have fewer to work on.

This is token merging (Bolya et al. 2023) with another choice of pairs: any two tokens may merge, and
those that the others attend to are the last to go.
"""

import numpy as np

from phototagger_plugins.siglip2.graph import Graph

SIZE_POWER = 0.6  # a token that stands for n patches draws n ** 0.6 times the attention; n itself overshoots


def merge(graph: Graph, tokens: str, sizes: str, attention: str, heads: int, keep: int) -> tuple[str, str]:
    """Reduce the tokens to `keep`. `sizes`, (batch, 1, tokens), counts the patches in each."""
    op = graph.op
    received = graph.reshape(op("MatMul", graph.reshape(sizes, 0, 1, 1, -1), attention), 0, 0, -1)
    # Summed over the heads by a product: ReduceSum rounds differently for a batch of one.
    weights = op("Add", op("MatMul", np.ones((1, heads), np.float32), received), np.float32(1e-6))
    directions = graph.unit(tokens)
    likeness = graph.dot_rows(directions, directions)

    # A token may only join a heavier one, at Ward's cost. Those with the dearest best offer stay.
    own = graph.reshape(weights, 0, -1, 1)
    joint = op("Div", op("Mul", own, weights), op("Add", own, weights))
    barred = op("Mul", op("Cast", op("GreaterOrEqual", own, weights), to=1), np.float32(1e9))
    costs = op("Add", op("Mul", op("Sub", np.float32(1), likeness), joint), barred)
    _, kept = graph.outputs(2, "TopK", op("ReduceMin", costs, np.array([2]), keepdims=0), np.array([keep]))

    to_kept = op("GatherND", likeness, graph.reshape(kept, 0, -1, 1), batch_dims=1)
    members = op("Hardmax", to_kept, axis=1)
    shares = op("LpNormalization", op("Mul", members, weights), p=1)
    return op("MatMul", shares, tokens), graph.dot_rows(sizes, members)


def attention_bias(graph: Graph, sizes: str) -> str:
    return graph.reshape(graph.op("Mul", graph.op("Log", sizes), np.float32(SIZE_POWER)), 0, 1, 1, -1)
