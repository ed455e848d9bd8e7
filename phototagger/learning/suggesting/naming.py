"""The cold start: how probable a tag is when only its name is known."""

import numpy as np

from phototagger.plugin_api import Floats, Ints, Snapshot


class Naming:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._block = min(snapshot.names, default="")
        self.named = (
            snapshot.names[self._block].present if self._block else np.zeros(len(snapshot.parents), bool)
        )

    def matches(self, tag: int) -> Floats:
        matches: Floats = (
            self._snapshot.photos.blocks[self._block].rows @ self._snapshot.names[self._block].rows[tag]
        )
        return matches

    def confidence(self, rows: Ints, tags: Ints) -> Floats:
        if not len(tags):
            return np.zeros((len(rows), 0), np.float32)
        pictures = self._snapshot.photos.blocks[self._block]
        cosines = pictures.rows[rows] @ self._snapshot.names[self._block].rows[tags].T
        return 1 / (1 + np.exp(-(cosines - 0.11) * 80))
