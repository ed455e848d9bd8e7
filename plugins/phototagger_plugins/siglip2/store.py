"""Where the model comes from, and the files that it is built into."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from phototagger.plugin_api import PluginError, data_folder

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
RECIPE = 1
"""Raise this with any change to the revision, the graphs or the prompt that changes the rows."""

COMMAND = "`phototagger model download`"
CHECKPOINT, TOKENIZER = "model.safetensors", "tokenizer.model"
IMAGE_GRAPH, TEXT_GRAPH, PROBE, TOKENS = "image.onnx", "text.onnx", "probe.onnx", "tokens.npy"
BUILT = (IMAGE_GRAPH, TEXT_GRAPH, PROBE, TOKENS, TOKENIZER)
MANIFEST = "manifest.json"
CHUNK = 1 << 20


@dataclass(frozen=True)
class Original:
    name: str
    size: int
    sha256: str


ORIGINALS = (
    Original(TOKENIZER, 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"),
    Original(CHECKPOINT, 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"),
)


def model_folder() -> Path:
    return data_folder() / "models" / "siglip2"


@dataclass(frozen=True)
class Model:
    """A finished build. Its manifest is written last, so a folder without one holds no model."""

    folder: Path
    precision: str
    checksums: tuple[int, ...]
    """Of the `BUILT` files, in order."""

    @staticmethod
    def find(folder: Path) -> Model | None:
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            model = Model(
                folder, manifest["precision"], tuple(int(manifest["crc32"][name]) for name in BUILT)
            )
            return model if manifest["recipe"] == RECIPE else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    @staticmethod
    def seal(folder: Path, precision: str) -> None:
        checksums = {name: _checksum(folder / name) for name in BUILT}
        manifest = {"recipe": RECIPE, "precision": precision, "crc32": checksums}
        (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    def intact(self, name: str) -> bool:
        try:
            return _checksum(self.folder / name) == self.checksums[BUILT.index(name)]
        except OSError:
            return False

    def checked(self, name: str) -> Path:
        """A file's path. Damaged weights would still load, and give wrong rows without a sign."""
        if not self.intact(name):
            raise PluginError(
                f"The model file {self.folder / name} is damaged or missing. Repair it with {COMMAND}."
            )
        return self.folder / name


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
