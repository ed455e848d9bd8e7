"""Offered to back ends: feature blocks prepared as one space, and its nearest neighbours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from phototagger.plugin_api.base import Arrays, Bools, Floats, Ints, Tick, no_tick
from phototagger.plugin_api.snapshot import Block

SAMPLE = 4096  # rows enough to measure a block
SLICE = 2048  # rows to work on at once
CELLS = 1 << 22  # similarities to hold at once
DOUBT = 0.01  # of a section's mean variance, added to each dimension's so that none is blown up
FEW = 20  # photos, whose variances are too unsure to standardise by
OUTLIER = 3  # standard deviations


def slices(count: int, size: int = SLICE, tick: Tick = no_tick) -> Iterator[slice]:
    """Cover `range(count)`, ticking before each slice."""
    for start in range(0, count, size):
        tick(start / count)
        yield slice(start, min(start + size, count))


def sample(chosen: Bools, limit: int = SAMPLE, seed: int = 0) -> Ints:
    """At most `limit` of the chosen rows, in order."""
    rows = np.flatnonzero(chosen)
    if len(rows) <= limit:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, limit, replace=False))


def covered(blocks: Mapping[str, Block], count: int) -> Bools:
    """Which of the `count` photos have at least one of the blocks."""
    return reduce(np.logical_or, (block.present for block in blocks.values()), np.zeros(count, bool))


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))
    scaled: Floats = rows / np.maximum(lengths, 1e-12)[..., None]
    return scaled


def principal_axes(rows: Floats, count: int) -> Floats:
    """(dimensions, at most `count`): the directions that best keep dot products, strongest first."""
    _, axes = np.linalg.eigh(rows.T @ rows)
    return np.ascontiguousarray(axes[:, ::-1][:, :count])


def top_k(scores: Floats, k: int) -> Ints:
    """The places of the `k` highest scores along the last axis, best first."""
    k = max(0, min(k, scores.shape[-1]))
    if k == 0:
        return np.zeros((*scores.shape[:-1], 0), np.intp)
    best = np.sort(np.argpartition(scores, -k)[..., -k:])
    order = np.argsort(-np.take_along_axis(scores, best, -1), kind="stable")
    return np.take_along_axis(best, order, -1)


def nearest(
    queries: Floats, rows: Floats, k: int, skip: Ints | None = None, tick: Tick = no_tick
) -> tuple[Ints, Floats]:
    """For each query, its `k` best rows by dot product and those products, in bounded memory.

    `skip` names a row to leave out for each query (its own), or -1. There are fewer than `k` columns
    if there aren't enough rows.
    """
    k = max(0, min(k, len(rows) - (skip is not None)))
    places, products = np.empty((len(queries), k), np.int32), np.empty((len(queries), k), np.float32)
    for part in slices(len(queries), max(1, CELLS // max(1, len(rows))), tick):
        scores = queries[part] @ rows.T
        if skip is not None and k:
            skipping = np.flatnonzero(skip[part] >= 0)
            scores[skipping, skip[part][skipping]] = -np.inf
        places[part] = top_k(scores, k)
        products[part] = np.take_along_axis(scores, places[part], -1)
    return places, products


@dataclass(frozen=True)
class Space:
    """Blocks side by side as unit rows, so that a dot product is a cosine.

    A block with sections holds raw measurements: it gets a signed square root, is standardised and clipped,
    and its sections are weighed equally. Any other block is an embedding, and is only centred.
    """

    centres: Mapping[str, Floats]
    scales: Mapping[str, Floats]
    weights: Mapping[str, float]
    """Each block's share of the cosine, in proportion to the others'."""

    @classmethod
    def fit(
        cls, blocks: Mapping[str, Block], weights: Mapping[str, float] | None = None, seed: int = 0
    ) -> Self:
        """Measure the blocks on a sample of their rows. A block that `weights` doesn't name weighs 1."""
        centres, scales = {}, {}
        for name, block in blocks.items():
            rows = _rooted(block.take(sample(block.present, seed=seed)))
            # One imagined blank photo keeps the rows of a tiny library from cancelling out.
            centres[name] = rows.sum(axis=0) / np.float32(len(rows) + 1)
            scales[name] = _scales(rows - centres[name], block.sections)
        return cls(centres, scales, {name: (weights or {}).get(name, 1.0) for name in sorted(blocks)})

    @property
    def width(self) -> int:
        return sum(len(centre) for centre in self.centres.values())

    def rows(self, blocks: Mapping[str, Block], count: int) -> Floats:
        """(count, width) for `count` photos. A block that a photo lacks counts as zeros."""
        joined, start = np.zeros((count, self.width), np.float32), 0
        for name, weight in self.weights.items():
            end = start + len(self.centres[name])
            if block := blocks.get(name):
                rows = unit(_tamed((_rooted(block) - self.centres[name]) * self.scales[name], block.sections))
                np.multiply(rows, weight**0.5, out=joined[:, start:end], where=block.present[:, None])
            start = end
        return unit(joined)

    def arrays(self) -> Arrays:
        """To store among a model's arrays. The keys start with "space"."""
        return {
            "space_names": np.array(list(self.weights), str),
            "space_weights": np.array(list(self.weights.values()), float),
            **{
                f"space_{n}": np.stack([self.centres[name], self.scales[name]])
                for n, name in enumerate(self.weights)
            },
        }

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        weights = dict(zip(arrays["space_names"].tolist(), arrays["space_weights"].tolist(), strict=True))
        stored = {name: arrays[f"space_{n}"] for n, name in enumerate(weights)}
        centres, scales = ({name: pair[side] for name, pair in stored.items()} for side in (0, 1))
        return cls(centres, scales, weights)


def _rooted(block: Block) -> Floats:
    rows = np.asarray(block.rows, np.float32)
    return np.copysign(np.sqrt(np.abs(rows)), rows) if block.sections else rows


def _tamed(rows: Floats, sections: tuple[int, ...]) -> Floats:
    """Or one rare colour would make any two photos that have it alike."""
    if sections:
        limits = np.repeat(OUTLIER / np.sqrt(np.array(sections, np.float32)), sections)
        rows.clip(-limits, limits, out=rows)
    return rows


def _scales(centred: Floats, sections: tuple[int, ...]) -> Floats:
    scales = np.ones(centred.shape[1], np.float32)
    if sections and len(centred):
        variances = np.split(np.mean(centred**2, axis=0), np.cumsum(sections)[:-1])
        doubt = DOUBT + FEW / (FEW + len(centred))
        steadied = [((part + doubt * part.mean()) / (1 + doubt) + 1e-12) * len(part) for part in variances]
        scales /= np.sqrt(np.concatenate(steadied))
    return scales
