import pytest

from phototagger.learning.store import ModelStore
from phototagger.learning.suggestions import Suggestions
from phototagger.registry import Registry

MANIFEST = """
api = 1

[[provides]]
kind = "suggester"
name = "centroid"
factory = "centroid_plugin.centroid:Centroid"
description = "The nearest mean"
"""

CENTROID = """
from dataclasses import dataclass

import numpy as np

from phototagger.plugin_api import Suggester, SuggesterModel, no_tick, pack, unit, unpack


@dataclass
class Means(SuggesterModel):
    means: np.ndarray
    fault: str

    def score(self, photos, tags):
        scores = (photos.blocks["made"].rows @ self.means[tags].T).clip(0) ** 2
        return {"shape": scores[:, :0], "nan": scores * np.nan}.get(self.fault, scores)

    def arrays(self):
        return pack(self)


@dataclass
class Centroid(Suggester):
    fault: str = ""

    def fit(self, snapshot, tick=no_tick, previous=None):
        if self.fault == "crowded" and snapshot.photos.tags.nnz > 100:
            raise MemoryError
        return Means(unit(snapshot.photos.tags.sign().T @ snapshot.photos.blocks["made"].rows), self.fault)

    def restore(self, arrays):
        return unpack(Means, arrays)
"""


@pytest.fixture(scope="session")
def drop_in(tmp_path_factory):
    """Holds a third party's suggester that has only the required methods."""
    package = tmp_path_factory.mktemp("plugins") / "centroid_plugin"
    package.mkdir()
    for name, text in {"__init__.py": "", "plugin.toml": MANIFEST, "centroid.py": CENTROID}.items():
        (package / name).write_text(text)
    return package.parent


@pytest.fixture
def open_engine(tmp_path, drop_in):
    """Each call stands for another process on the same library."""
    registry = Registry(drop_in)
    return lambda name="pmf-svn", **parameters: Suggestions(registry, name, parameters, ModelStore(tmp_path))


@pytest.fixture
def engine(open_engine):
    return open_engine()


@pytest.fixture(params=["pmf-svn", "neighbours", "centroid"])
def any_engine(request, open_engine):
    return open_engine(request.param)
