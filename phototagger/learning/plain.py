"""The host's own embeddings, which need no tags, no back end and no training."""

from collections.abc import Callable, Collection, Mapping

from phototagger.learning.embedding import Embedding
from phototagger.learning.store import ModelStore
from phototagger.learning.view import View
from phototagger.plugin_api import Block, Projection, Tick, no_tick

Fit = Callable[[Mapping[str, Block], int], Projection]
WORTH_SAVING = 500  # photos that every new process would otherwise have to embed


class PlainRows:
    """Taken from the store or made when first asked for, and then kept current."""

    def __init__(self, name: str, fit: Fit, store: ModelStore) -> None:
        self._name, self._fit, self._store = name, fit, store
        self._embedding: Embedding | None = None
        self._unsaved = 0

    def current(self, view: View, blocks: Collection[str], tick: Tick = no_tick) -> Embedding:
        versions = {name: view.versions[name] for name in blocks}
        embedding = self._embedding or self._load()
        if embedding and embedding.suits(view, versions):
            fresh = embedding.updated(view, tick=tick)
            unsaved = 0 if fresh is embedding else len(embedding.stale(view))
        else:
            model = self._fit({name: view.blocks[name] for name in blocks}, len(view.state.photos.alive))
            fresh = Embedding.of_library(model, view, versions, tick=tick)
            unsaved = WORTH_SAVING
        self._embedding = fresh
        self._unsaved += unsaved
        return fresh

    def save(self) -> None:
        if self._embedding and self._unsaved >= WORTH_SAVING:
            self._store.save(self._name, {}, self._embedding.arrays())
            self._unsaved = 0

    def _load(self) -> Embedding | None:
        stored = self._store.load(self._name)
        return Embedding.restore(stored[1], Projection.restore) if stored else None
