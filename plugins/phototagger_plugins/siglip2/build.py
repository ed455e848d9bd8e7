"""Turns the original checkpoint into the files that the encoders use."""

import shutil
from pathlib import Path

import numpy as np

from phototagger.plugin_api import Floats, Tick, no_tick
from phototagger_plugins.siglip2.graph import Graph
from phototagger_plugins.siglip2.int8 import Int8Graph, overflow_probe, quantise
from phototagger_plugins.siglip2.progress import stage
from phototagger_plugins.siglip2.runtime import open_session, overflows
from phototagger_plugins.siglip2.store import (
    CHECKPOINT,
    IMAGE_GRAPH,
    PROBE,
    TEXT_GRAPH,
    TOKENIZER,
    TOKENS,
    Model,
)
from phototagger_plugins.siglip2.towers import image_graph, text_graph
from phototagger_plugins.siglip2.weights import Tower

TOLERANCE = 0.1
TABLE_ROWS = 4096  # converted at a time


def build(originals: Path, folder: Path, tick: Tick) -> None:
    vision, text = (Tower(originals / CHECKPOINT, name) for name in ("vision_model", "text_model"))
    kind = Int8Graph if int8_error(vision) < TOLERANCE else Graph
    (folder / IMAGE_GRAPH).write_bytes(image_graph(kind(), vision, stage(tick, 0, 0.4)))
    (folder / TEXT_GRAPH).write_bytes(text_graph(kind(), text, stage(tick, 0.4, 0.8)))
    (folder / PROBE).write_bytes(overflow_probe())
    _write_tokens(text, folder / TOKENS, stage(tick, 0.8, 1))
    shutil.copyfile(originals / TOKENIZER, folder / TOKENIZER)
    Model.seal(folder, kind.precision)


def int8_error(tower: Tower) -> float:
    """How far this machine's int8 strays from float32, relative to the change that one layer makes."""
    layer = next(tower.layers(no_tick))
    tokens = np.random.default_rng(0).standard_normal((1, 64, tower.width), np.float32)
    wide = overflows(overflow_probe())

    def run(graph: Graph) -> Floats:
        given = graph.input("tokens", np.float32, *tokens.shape)
        attended, _ = graph.attend(layer, given, given)
        made = graph.feed_forward(attended, layer)
        return np.asarray(open_session(graph.finish(made), wide=wide).run(None, {given: tokens})[0])

    exact = run(Graph())
    return float(np.linalg.norm(run(Int8Graph()) - exact) / np.linalg.norm(exact - tokens))


def _write_tokens(tower: Tower, path: Path, tick: Tick) -> None:
    """The token table, a byte a number. Not written through a memory map, which a full disk would crash."""
    table = tower.token_table()
    count = table.get_shape()[0]
    record = np.dtype([("step", np.float32), ("levels", np.int8, tower.width)])
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": record.descr, "fortran_order": False, "shape": (count,)}
        )
        for start in range(0, count, TABLE_ROWS):
            tick(start / count)
            levels, steps = quantise(table[start : min(start + TABLE_ROWS, count)].T)
            rows = np.empty(len(steps), record)
            rows["step"], rows["levels"] = steps, levels.T
            file.write(rows.tobytes())
