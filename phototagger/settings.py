"""A library's saved settings."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from phototagger.errors import BadInput

SIDECAR_STYLES = ("auto", "short", "long")


@dataclass(frozen=True)
class Settings:
    features: list[str] = field(default_factory=list)
    """Empty for every extractor that is ready."""
    similarity: str = "lrml"
    suggester: str = "pmf-svn"
    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the name of the extractor or back end."""
    starter_vocabulary: bool = False
    sidecar_style: str = "auto"
    """New sidecars: `short` is IMG.xmp, `long` is IMG.jpg.xmp, and `auto` is short for camera RAW only."""
    auto_write: bool = False
    embed: bool = False
    """Whether automatic writing, and the window's, goes inside the originals."""

    def changed(self, **values: Any) -> Self:
        known = [setting.name for setting in fields(self)]
        for name, value in values.items():
            if name not in known:
                raise BadInput(f"There is no setting “{name}”. The settings are: {', '.join(known)}.")
            kind = type(getattr(self, name))
            if not isinstance(value, kind):
                raise BadInput(f"The setting “{name}” takes a {kind.__name__}, not {value!r}.")
        if values.get("sidecar_style", self.sidecar_style) not in SIDECAR_STYLES:
            raise BadInput(f"The sidecar style is one of: {', '.join(SIDECAR_STYLES)}.")
        return replace(self, **values)
