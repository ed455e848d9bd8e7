"""Prepares pictures and text, and runs the built graphs on them."""

from __future__ import annotations

import threading
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sentencepiece import SentencePieceProcessor

from phototagger.plugin_api import Floats
from phototagger_plugins.siglip2.runtime import open_session, overflows
from phototagger_plugins.siglip2.store import IMAGE_GRAPH, PROBE, TEXT_GRAPH, TOKENIZER, TOKENS, Model

PROMPT = "this is a photo of {}."
BATCH = 4  # enough to share the reading of the weights; more falls out of the CPU's cache

Item = TypeVar("Item")


class Encoder(ABC, Generic[Item]):
    graph: ClassVar[str]
    _loading: ClassVar = threading.Lock()
    _latest: ClassVar[Any] = None

    def __init__(self, model: Model) -> None:
        wide = overflows(model.checked(PROBE))  # asked each time: a data folder can move to another computer
        self._model, self._session = model, open_session(model.checked(self.graph), wide=wide)
        (self._input,), (self._output,) = self._session.get_inputs(), self._session.get_outputs()

    @classmethod
    def shared(cls, model: Model) -> Self:
        """One copy of the weights for all threads."""
        with cls._loading:
            if cls._latest is None or cls._latest._model != model:
                cls._latest = cls(model)
            encoder: Self = cls._latest
            return encoder

    def encode(self, items: Sequence[Item]) -> Floats:
        rows = np.empty((len(items), self._output.shape[1]), np.float32)
        for start in range(0, len(items), BATCH):
            batch = np.stack([self._prepare(item) for item in items[start : start + BATCH]])
            rows[start : start + BATCH] = self._session.run(None, {self._input.name: batch})[0]
        return rows

    @abstractmethod
    def _prepare(self, item: Item) -> NDArray[Any]: ...


class ImageEncoder(Encoder[Image.Image]):
    graph = IMAGE_GRAPH

    def _prepare(self, item: Image.Image) -> NDArray[np.uint8]:
        """Squashed, not cropped, as in training."""
        return np.asarray(item.resize(self._input.shape[1:3], Image.Resampling.BILINEAR))


class TextEncoder(Encoder[str]):
    graph = TEXT_GRAPH

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._tokenizer = SentencePieceProcessor(model_proto=model.checked(TOKENIZER).read_bytes())
        self._tokens = model.checked(TOKENS)
        self._length = self._input.shape[1]

    def _prepare(self, item: str) -> Floats:
        words = " ".join(unicodedata.normalize("NFC", item).lower().split()).rstrip(".")  # the prompt has one
        pieces = self._tokenizer.encode(PROMPT.format(words).encode(errors="replace"))[: self._length - 1]
        ids = np.full(self._length, self._tokenizer.pad_id())
        ids[: len(pieces) + 1] = [*pieces, self._tokenizer.eos_id()]
        # Mapped for this moment only: the table stays out of memory, and Windows lets a repair replace it.
        rows = np.load(self._tokens, mmap_mode="r")[ids]
        embeddings: Floats = rows["levels"] * rows["step"][:, None]
        return embeddings
