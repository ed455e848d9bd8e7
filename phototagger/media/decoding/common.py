"""PNG, WebP, GIF and AVIF, which Pillow decodes by itself."""

from io import BytesIO

from PIL import Image, PngImagePlugin

from phototagger.media.containers.boxes import heif_header
from phototagger.media.containers.kind import Kind
from phototagger.media.decoding.picture import Picture, check_size

PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # an editor's history can pass the default


def decode(data: bytes, kind: Kind, orientation: int) -> Picture:
    image = Image.open(BytesIO(data), formats=[kind.value])
    check_size(image.size)
    image.load()
    profile = image.info.get("icc_profile")
    if kind is Kind.AVIF and not profile:
        from phototagger.media.decoding.nclx import nclx_profile

        profile = nclx_profile(heif_header(data))
    return Picture(image, image.size, orientation, profile)
