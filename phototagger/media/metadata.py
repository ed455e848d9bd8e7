"""What a photo or sidecar says about itself."""

from dataclasses import dataclass, field
from datetime import datetime

from phototagger.media.keywords import Keywords


@dataclass(frozen=True)
class Metadata:
    keywords: Keywords = field(default_factory=Keywords)
    rating: int | None = None
    """From -1 (rejected) to 5."""
    taken: datetime | None = None
    """By the camera's clock, without a time zone."""
    camera: str = ""
    lens: str = ""
    position: tuple[float, float] | None = None
    """Latitude and longitude in degrees."""
    damaged: str = ""
    """Why `keywords` may be incomplete. What it lacks must then not be taken as removed."""
    recognised: bool = False
    """Whether this is a photo file, even if its pixels can't be decoded."""
