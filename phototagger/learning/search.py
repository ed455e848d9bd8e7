"""Ranking photos by a score, and by a description."""

from typing import NamedTuple

import numpy as np

from phototagger.plugin_api import Block, Bools, Floats, Ints, top_k


class Ranked(NamedTuple):
    """Best first."""

    photos: Ints
    scores: Floats


def best(scores: Floats, top: int, present: Bools, allowed: Bools | None) -> Ranked:
    among = np.flatnonzero(present if allowed is None else present & allowed)
    photos = among[top_k(scores[among], top)]
    return Ranked(photos, scores[photos])


def search(block: Block, text_row: Floats, top: int, allowed: Bools | None) -> Ranked:
    """Rows are compared as the extractor made them: centring would move them away from the text."""
    return best(block.rows @ text_row.astype(block.rows.dtype), top, block.present, allowed)
