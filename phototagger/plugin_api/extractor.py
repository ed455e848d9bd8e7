"""The contract for turning pictures into rows of numbers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal

from PIL.Image import Image

from phototagger.plugin_api.base import Floats, PluginError, Tick, no_tick

Aspect = Literal["look", "subject"]


class Extractor(ABC):
    """Subclass this as a dataclass: its fields, all with defaults, are the parameters that users can set.

    Creating one must be cheap. `extract` is called from several threads at once, and should use one core.
    """

    dimensions: ClassVar[int]
    aspect: ClassVar[Aspect] = "look"
    """Whether rows describe colour and texture, or what is in the picture."""
    sections: ClassVar[tuple[int, ...]] = ()
    """The widths of the row's parts, if they are raw measurements of different kinds and units."""
    slow: ClassVar[bool] = False
    """A slow extractor follows behind indexing instead of keeping step with it."""
    download_bytes: ClassVar[int] = 0

    @property
    @abstractmethod
    def version(self) -> str:
        """Changes whenever rows stop being comparable with earlier ones."""

    @abstractmethod
    def extract(self, images: Sequence[Image]) -> Floats:
        """One float32 row for each upright RGB image."""

    def ready(self) -> bool:
        """False while the model that it needs is missing. Cheap."""
        return True

    def download(self, source: Path | None = None, tick: Tick = no_tick) -> None:
        """Fetch the model, or take it from the folder `source`. Only ever called at the user's request."""
        raise PluginError("This extractor has no model to download.")


class TextExtractor(Extractor):
    """An extractor that also places text in the space of its rows."""

    @abstractmethod
    def extract_text(self, texts: Sequence[str]) -> Floats:
        """One unit float32 row for each keyword or description, to compare with image rows by dot product."""
