"""Reads one tower of the checkpoint, and rewrites it to compute the same thing in a way that suits int8.

A few channels of the model's token vectors are a thousand times larger than the rest, which 8 bits can't
hold. A rotation spreads them over all channels (QuaRot, Ashkboos et al. 2024). It is multiplied into the
weights on both sides, as are the layer norms' centring, gain and offset, so it costs nothing at run time.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from phototagger.plugin_api import Floats, Tick

HEAD_WIDTH = 64


@dataclass(frozen=True)
class Linear:
    """x @ weight + bias."""

    weight: Floats
    bias: Floats

    def then(self, matrix: Floats) -> Linear:
        return Linear(self.weight @ matrix, self.bias @ matrix)

    def split(self, parts: int) -> list[Linear]:
        return list(map(Linear, np.split(self.weight, parts, axis=1), np.split(self.bias, parts)))


@dataclass(frozen=True)
class Layer:
    """A transformer layer whose norms only divide by the root mean square."""

    query: Linear
    key: Linear
    value: Linear
    attended: Linear
    expand: Linear
    contract: Linear

    @property
    def width(self) -> int:
        return len(self.query.weight)


class Tower:
    """The `vision_model` or `text_model` of a safetensors file."""

    def __init__(self, checkpoint: Path, name: str) -> None:
        self._file, self._name = safe_open(checkpoint, "numpy"), name
        self.positions = self.tensor("embeddings.position_embedding.weight")
        self.width = self.positions.shape[1]
        self.heads = self.width // HEAD_WIDTH
        names = self._file.keys()
        self.depth = sum(key.startswith(f"{name}.encoder.") and key.endswith("fc1.bias") for key in names)
        rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((self.width, self.width))).Q
        self.rotation = (rotation - rotation.mean(axis=0)).astype(np.float32)
        """Centres a token, then rotates it."""

    def tensor(self, name: str) -> Floats:
        tensor: Floats = self._file.get_tensor(f"{self._name}.{name}")
        return tensor

    def token_table(self) -> Any:
        """To be read in slices: it is half of the checkpoint."""
        return self._file.get_slice(f"{self._name}.embeddings.token_embedding.weight")

    def linear(self, prefix: str) -> Linear:
        return Linear(self.tensor(f"{prefix}weight").T, self.tensor(f"{prefix}bias"))

    def after_norm(self, norm: str, linear: Linear) -> Linear:
        """`linear` for rotated tokens, doing all of the layer norm `norm` but the division."""
        gain, offset = self.tensor(f"{norm}.weight"), self.tensor(f"{norm}.bias")
        return Linear((self.rotation.T * gain) @ linear.weight, offset @ linear.weight + linear.bias)

    def layers(self, tick: Tick) -> Iterator[Layer]:
        for number in range(self.depth):
            tick(number / self.depth)
            yield self._layer(f"encoder.layers.{number}")

    def _layer(self, at: str) -> Layer:
        query, key, value = (
            self.after_norm(f"{at}.layer_norm1", self.linear(f"{at}.self_attn.{part}_proj."))
            for part in "qkv"
        )
        return Layer(
            query,
            key,
            value,
            attended=self.linear(f"{at}.self_attn.out_proj.").then(self.rotation),
            expand=self.after_norm(f"{at}.layer_norm2", self.linear(f"{at}.mlp.fc1.")),
            contract=self.linear(f"{at}.mlp.fc2.").then(self.rotation),
        )
