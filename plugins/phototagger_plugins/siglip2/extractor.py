"""The `siglip2` extractor. Its heavy parts are imported on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from phototagger.plugin_api import Floats, PluginError, TextExtractor, Tick, no_tick
from phototagger_plugins.siglip2.store import COMMAND, ORIGINALS, RECIPE, Model, model_folder


@dataclass(frozen=True)
class Siglip2(TextExtractor):
    """Google's SigLIP 2, base size, at 224 px."""

    dimensions = 768
    aspect = "subject"
    slow = True
    download_bytes = sum(original.size for original in ORIGINALS)

    @property
    def version(self) -> str:
        model = Model.find(model_folder())
        return f"{RECIPE}-{model.precision if model else 'int8'}"

    def ready(self) -> bool:
        return Model.find(model_folder()) is not None

    def download(self, source: Path | None = None, tick: Tick = no_tick) -> None:
        from phototagger_plugins.siglip2.install import install

        install(model_folder(), source, tick)

    def extract(self, images: Sequence[Image]) -> Floats:
        from phototagger_plugins.siglip2.encoders import ImageEncoder

        return ImageEncoder.shared(_installed()).encode(images)

    def extract_text(self, texts: Sequence[str]) -> Floats:
        from phototagger_plugins.siglip2.encoders import TextEncoder

        return TextEncoder.shared(_installed()).encode(texts)


def _installed() -> Model:
    if model := Model.find(model_folder()):
        return model
    raise PluginError(f"The siglip2 model is not installed. Get it with {COMMAND}.")
