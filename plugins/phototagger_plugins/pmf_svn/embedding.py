"""The space in which photos are compared: a few hundred directions, tuned a little to the user's tags."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Block, Floats, Ints, Photos, Space, principal_axes, sample, unit
from phototagger_plugins.pmf_svn.sparse import ones, row_sizes

WIDTH = {"look": 128, "subject": 256}
SHARE = {"look": 0.25, "subject": 1.0}
WHITENING = 0.15
OPEN_MIND = 0.15  # the weight left to a section that no tag has needed yet, against 1 for an average one


@dataclass(frozen=True)
class Embedding:
    space: Space
    axes: Floats

    @classmethod
    def fit(cls, photos: Photos, rows: Ints) -> Self:
        """Keep each block's main directions in `rows`, toning the strongest down so the rest are heard."""
        blocks = {name: photos.blocks[name].take(rows) for name in sorted(photos.blocks)}
        space = Space.fit(blocks, {name: SHARE[block.aspect] for name, block in blocks.items()})
        space = _attuned(space, photos.take(sample(row_sizes(photos.tags) > 0, 2048)))
        prepared, start, columns = space.rows(blocks, len(rows)), 0, []
        for block in blocks.values():
            span = slice(start, start + block.rows.shape[1])
            axes = principal_axes(prepared[:, span], WIDTH[block.aspect])
            energy = np.mean((prepared[:, span] @ axes) ** 2, axis=0) + 1e-12
            scales = (energy + 0.1 * energy.mean()) ** -WHITENING
            scales *= np.sqrt(energy.sum() / (energy * scales**2).sum())
            columns.append(np.pad(axes * scales, ((start, space.width - span.stop), (0, 0))))
            start = span.stop
        return cls(space, np.hstack(columns))

    def points(self, blocks: Mapping[str, Block], rows: Ints) -> Floats:
        taken = {name: blocks[name].take(rows) for name in self.space.weights}
        return unit(self.space.rows(taken, len(rows)) @ self.axes)


def _attuned(space: Space, examples: Photos) -> Space:
    """Weigh a block's sections, such as colour and texture, by how well photos with one tag agree in them."""
    scales = dict(space.scales)
    for name, block in examples.blocks.items():
        if block.sections:
            rows = replace(space, centres={name: space.centres[name]}, weights={name: 1}).rows(
                {name: block}, len(examples)
            )
            parts = np.split(rows, np.cumsum(block.sections)[:-1], axis=1)
            agreement = np.array([_agreement(unit(part), ones(examples.tags)) for part in parts]) + 0.01
            weights = OPEN_MIND + agreement / agreement.mean()
            scales[name] = scales[name] * np.repeat(np.sqrt(weights), block.sections).astype(np.float32)
    return replace(space, scales=scales)


def _agreement(rows: Floats, labels: csr_array) -> float:
    """The mean cosine of a photo with the others that have its tag, if that is positive."""
    uses = labels.sum(axis=0)
    products = np.sum((labels.T @ rows) ** 2, axis=1) - labels.T @ np.sum(rows**2, axis=1)
    return max(0.0, float(np.sum(products / np.maximum(uses - 1, 1)) / labels.nnz))
