"""From any of Pillow's modes and any profile to opaque 8-bit sRGB."""

from functools import cache, lru_cache
from io import BytesIO

from PIL import Image, ImageChops, ImageCms

BACKGROUND = "white"
_PROBE_STEPS = (0, 30, 90, 160, 255)


def to_eight_bits(image: Image.Image) -> Image.Image:
    """In a mode that can be resized and colour-managed: L, LA, RGB, RGBA, CMYK or LAB."""
    if image.mode.startswith(("I", "F")):
        from phototagger.media.decoding.samples import from_deep_grey

        return from_deep_grey(image)
    if image.mode in ("L", "RGB", "CMYK", "LAB") and "transparency" not in image.info:
        return image
    grey = image.mode in ("1", "L", "LA", "La")
    mode = ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """`image` is in a mode that `to_eight_bits` gives."""
    alpha = image.getchannel("A") if image.mode in ("LA", "RGBA") else None
    if alpha:
        image = image.convert(image.mode[:-1])
    if profile and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    return Image.composite(image, Image.new("RGB", image.size, BACKGROUND), alpha) if alpha else image


def is_srgb(image: Image.Image, profile: bytes | None) -> bool:
    return image.mode in ("L", "RGB") and not (profile and _transform(profile, image.mode))


@cache
def adobe_rgb() -> bytes:
    import imagecodecs

    return bytes(imagecodecs.cms_profile("adobergb"))


@lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if it would change nothing, or if the profile is damaged or is for other channels."""
    if mode == "LAB":
        return None
    try:
        source, target = ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB")
        flags = ImageCms.Flags.NOCACHE  # the cache is what threads can't share
        transform = ImageCms.buildTransform(source, target, mode, "RGB", flags=flags)
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode == "RGB":  # sRGB comes under many names, so try it
        colours = bytes(
            v for r in _PROBE_STEPS for g in _PROBE_STEPS for b in _PROBE_STEPS for v in (r, g, b)
        )
        probe = Image.frombytes("RGB", (len(colours) // 3, 1), colours)
        if max(ImageChops.difference(probe, transform.apply(probe)).tobytes()) <= 2:
            return None
    return transform
