"""Pixels as a codec gives them, with what it takes to show them right."""

import warnings
from dataclasses import dataclass

from PIL import Image

from phototagger.errors import UnreadableFile

MAX_PIXELS = 500_000_000
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is below what phones make
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # remarks on odd tags help no user

Size = tuple[int, int]

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    """Loaded, and possibly reduced."""
    size: Size
    """Of the original, the same way up as `image`."""
    orientation: int = 1
    """The turn that is still to be made, as EXIF numbers it."""
    profile: bytes | None = None

    @property
    def upright_size(self) -> Size:
        return turned(self.size, self.orientation)


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation in (5, 6, 7, 8) else size


def same_shape(a: Size, b: Size) -> bool:
    """False for a preview that has black bars to fill a fixed frame, or is turned another way."""
    return abs(a[0] * b[1] - a[1] * b[0]) < 0.01 * a[1] * b[0]


def upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TO_UPRIGHT[orientation]) if orientation in _TO_UPRIGHT else image


def too_large() -> UnreadableFile:
    return UnreadableFile(f"It is larger than the limit of {MAX_PIXELS // 10**6} megapixels.")


def check_size(size: Size) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise too_large()
