"""Learns a photographer's own keywords and suggests them. Start with `Library.open`."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from phototagger.catalog.query.terms import quote
from phototagger.errors import (
    BadInput,
    Cancelled,
    DamagedLibrary,
    NewerLibrary,
    NotFound,
    PhototaggerError,
    StorageError,
    Unavailable,
    UnreadableFile,
)
from phototagger.learning.report_card import Evaluation
from phototagger.settings import Settings
from phototagger.values import (
    Changes,
    FileEdit,
    Folder,
    IndexReport,
    Keyword,
    Match,
    Photo,
    Problem,
    Progress,
    Removal,
    SavedSearch,
    Status,
    Suggestion,
    WriteReport,
)

if TYPE_CHECKING:
    from phototagger.library import Batch, Library, PhotoList, SharedSuggestion, make_sample
else:

    def __getattr__(name: str) -> object:
        """The facade loads on first use, so that importing any light module here doesn't bring NumPy."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("phototagger.library"), name)


__all__ = [
    "BadInput", "Batch", "Cancelled", "Changes", "DamagedLibrary", "Evaluation", "FileEdit", "Folder",
    "IndexReport", "Keyword", "Library", "Match", "NewerLibrary", "NotFound", "Photo", "PhotoList",
    "PhototaggerError", "Problem", "Progress", "Removal", "SavedSearch", "Settings", "SharedSuggestion",
    "Status", "StorageError", "Suggestion", "Unavailable", "UnreadableFile", "WriteReport", "make_sample",
    "quote",
]  # fmt: skip

logging.getLogger(__name__).addHandler(logging.NullHandler())
