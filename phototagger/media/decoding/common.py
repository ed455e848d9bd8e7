"""PNG, WebP, GIF and AVIF, which Pillow decodes by itself."""

from io import BytesIO

from PIL import ExifTags, Image, PngImagePlugin

from phototagger.media.containers.kind import Kind
from phototagger.media.decoding.picture import Picture, check_size

PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # an editor's history can pass the default


def decode(data: bytes, kind: Kind, orientation: int) -> Picture:
    image = Image.open(BytesIO(data), formats=[kind.value])
    check_size(image.size)
    image.load()
    if kind is Kind.AVIF:  # its own boxes decide, and Pillow hands them over as EXIF
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    return Picture(image, image.size, orientation, image.info.get("icc_profile"))
