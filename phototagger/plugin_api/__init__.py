"""All that a plugin may import: the three contracts and their data types."""

from phototagger.plugin_api.base import (
    API_VERSION,
    Arrays,
    Bools,
    Floats,
    Ints,
    PluginError,
    Tick,
    data_folder,
    no_tick,
)
from phototagger.plugin_api.extractor import Aspect, Extractor, TextExtractor
from phototagger.plugin_api.packing import pack, unpack
from phototagger.plugin_api.similarity import PROFILE, Projection, Similarity, SimilarityModel
from phototagger.plugin_api.snapshot import Block, Origin, Photos, Snapshot
from phototagger.plugin_api.space import Space, covered, nearest, principal_axes, sample, slices, top_k, unit
from phototagger.plugin_api.suggester import Opinion, Suggester, SuggesterModel, keyworded

__all__ = [
    "API_VERSION",
    "PROFILE",
    "Arrays",
    "Aspect",
    "Block",
    "Bools",
    "Extractor",
    "Floats",
    "Ints",
    "Opinion",
    "Origin",
    "Photos",
    "PluginError",
    "Projection",
    "Similarity",
    "SimilarityModel",
    "Snapshot",
    "Space",
    "Suggester",
    "SuggesterModel",
    "TextExtractor",
    "Tick",
    "covered",
    "data_folder",
    "keyworded",
    "nearest",
    "no_tick",
    "pack",
    "principal_axes",
    "sample",
    "slices",
    "top_k",
    "unit",
    "unpack",
]
