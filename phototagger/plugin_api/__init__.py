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
from phototagger.plugin_api.snapshot import Block, Origin, Photos, Snapshot

__all__ = [
    "API_VERSION",
    "Arrays",
    "Aspect",
    "Block",
    "Bools",
    "Extractor",
    "Floats",
    "Ints",
    "Origin",
    "Photos",
    "PluginError",
    "Snapshot",
    "TextExtractor",
    "Tick",
    "data_folder",
    "no_tick",
]
