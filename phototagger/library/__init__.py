"""The facade that the window, the command line and scripts all call."""

from phototagger.library.library import Library
from phototagger.library.photo_list import PhotoList
from phototagger.library.sample import make_sample
from phototagger.library.suggesting import Batch, SharedSuggestion

__all__ = ["Batch", "Library", "PhotoList", "SharedSuggestion", "make_sample"]
