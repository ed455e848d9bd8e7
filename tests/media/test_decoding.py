import random
import struct
from concurrent.futures import ThreadPoolExecutor

import imagecodecs
import numpy as np
import pytest
from PIL import Image, ImageCms

from phototagger.errors import UnreadableFile
from phototagger.media.photo_file import PhotoFile, open_thumbnail
from tests.media import samples
from tests.media.samples import encoded, exif, jpeg, quarters, scene, shows_scene, tiff

KINDS = ["JPEG", "PNG", "TIFF", "WEBP", "GIF", "AVIF", "HEIF", "JXL", "DNG"]
PIXELS = np.asarray(scene())
LINEAR = np.float32(PIXELS / 255) ** 2.2
DEEP = PIXELS.astype(np.uint16) * 257


@pytest.fixture
def thumbnail_of(preview_of):
    return lambda *arguments: open_thumbnail(preview_of(*arguments).jpeg)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_turned_upright_exactly_once(saved, kind, orientation):
    data = encoded(scene(orientation=orientation), kind, exif=exif(Orientation=orientation))
    with PhotoFile(saved(data)) as file:  # each is named .jpg: the contents decide
        preview, image = file.preview(), file.image()
    assert (preview.width, preview.height) == image.size == (96, 64)
    assert shows_scene(image)
    assert shows_scene(open_thumbnail(preview.jpeg))


def test_heic_without_a_turn_of_its_own_follows_exif(thumbnail_of):
    data = encoded(scene(orientation=6), "HEIF", exif=exif(Orientation=1, Make="x"))
    upright, turned = (struct.pack(">HHIH", 274, 3, 1, value) for value in (1, 6))
    assert shows_scene(thumbnail_of(data.replace(upright, turned)))


def test_jpeg_xl_made_from_a_turned_jpeg_even_after_its_metadata_is_gone(preview_of):
    data = imagecodecs.jpegxl_encode_jpeg(jpeg(scene(orientation=6), exif=exif(Orientation=6)))
    preview = preview_of(data, "a.jxl")
    assert preview_of(data.replace(b"brob", b"free"), "a.jxl") == preview
    assert (preview.width, preview.height) == (96, 64)
    assert shows_scene(open_thumbnail(preview.jpeg))


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_raw_without_a_useful_preview_is_developed(preview_of, orientation):
    preview = preview_of(samples.dng((768, 512), orientation=orientation), "a.DNG")
    thumbnail = open_thumbnail(preview.jpeg)
    assert (preview.width, preview.height, thumbnail.size) == (768, 512, (384, 256))
    assert list(quarters(thumbnail)[:3].argmax(axis=1)) == [0, 1, 2]


@pytest.mark.parametrize("stored", [6, 1], ids=["as the sensor", "already turned"])
def test_raw_uses_its_preview_but_the_loupe_gets_full_size(saved, stored):
    grey = scene((384, 256), stored).convert("L").convert("RGB")
    with PhotoFile(saved(samples.dng((768, 512), orientation=6, preview=grey), "a.dng")) as file:
        preview = file.preview()
        assert (preview.width, preview.height) == file.image().size == (768, 512)
    expected = quarters(scene().convert("L").convert("RGB"))
    assert np.abs(quarters(open_thumbnail(preview.jpeg)) - expected).max() < 5


def test_raw_named_as_tiff_is_not_taken_for_its_thumbnail(preview_of):
    assert preview_of(samples.dng(), "a.tif").width == 96


def test_raw_from_an_unknown_camera_keeps_its_metadata(saved):
    with PhotoFile(
        saved(tiff(PIXELS[:4, :4], tags={700: samples.xmp({"dc:subject": ["a"]})}), "a.nef")
    ) as file:
        assert file.metadata().recognised
        assert file.metadata().keywords.flat == ("a",)
        with pytest.raises(UnreadableFile, match="isn't supported"):
            file.preview()


COLOURED = {
    "progressive": lambda: jpeg(progressive=True),
    "rgb jpeg": lambda: jpeg(keep_rgb=True),
    "cmyk jpeg": lambda: jpeg(scene().convert("CMYK")),
    "mpo": lambda: encoded(scene(), "MPO", save_all=True, append_images=[scene().rotate(180)]),
    "broken profile": lambda: jpeg(icc_profile=b"nonsense"),
    "broken exif": lambda: jpeg(exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"),
    "palette png": lambda: encoded(scene().quantize(), "PNG"),
    "16-bit png": lambda: imagecodecs.png_encode(DEEP),
    "animated gif": lambda: encoded(scene(), "GIF", save_all=True, append_images=[scene().rotate(180)]),
    "animated webp": lambda: encoded(scene(), "WEBP", save_all=True, append_images=[scene().rotate(180)]),
    "jxl": lambda: encoded(scene(), "JXL"),
    "linear 16-bit jxl": lambda: imagecodecs.jpegxl_encode(np.uint16(LINEAR * 65535)),
    "10-bit avif": lambda: imagecodecs.avif_encode(DEEP >> 6, bitspersample=10),
    "16-bit tiff": lambda: tiff(DEEP, compression="lzw", predictor=True, byteorder=">"),
    "32-bit tiff": lambda: tiff(DEEP.astype(np.uint32) * 65537, photometric="rgb"),
    "planar tiff": lambda: tiff(np.moveaxis(PIXELS, 2, 0), photometric="rgb", planarconfig="separate"),
    "deep planar tiff": lambda: tiff(np.moveaxis(DEEP, 2, 0), photometric="rgb", planarconfig="separate"),
    "float tiff": lambda: tiff(LINEAR, photometric="rgb", compression="zlib", predictor=3),
    "half tiff": lambda: tiff(np.float16(LINEAR), photometric="rgb"),
    "turned float tiff": lambda: tiff(
        np.float32(np.asarray(scene(orientation=6)) / 255) ** 2.2, photometric="rgb", tags={274: 6}
    ),
    "tiled jpeg tiff": lambda: tiff(compression="jpeg", tile=(32, 32)),
    "bigtiff": lambda: tiff(bigtiff=True),
    "big-endian bigtiff": lambda: tiff(bigtiff=True, byteorder=">"),
    "two pages": lambda: encoded(scene(), "TIFF", save_all=True, append_images=[scene((9, 9))]),
    "spare channels": lambda: tiff(np.dstack([PIXELS, PIXELS * 0, PIXELS]), photometric="rgb",
                                   planarconfig="contig", extrasamples=[0] * 6),
    "cmyk tiff": lambda: encoded(scene().convert("CMYK"), "TIFF"),
    "lab tiff": lambda: encoded(scene((600, 400)).convert("LAB"), "TIFF"),
    "16-bit lab tiff": lambda: tiff(
        np.frombuffer(scene().convert("LAB").tobytes(), np.uint8).reshape(64, 96, 3).astype(np.uint16) << 8,
        photometric="cielab",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", COLOURED)
def test_colours(thumbnail_of, name):
    assert shows_scene(thumbnail_of(COLOURED[name]()))


MID = np.full((8, 8), 128 * 257, np.uint16)
GREYS = {
    "jpeg": lambda: jpeg(Image.new("L", (8, 8), 128)),
    "16-bit png": lambda: imagecodecs.png_encode(MID),
    "16-bit png with alpha": lambda: imagecodecs.png_encode(np.dstack([MID, MID | 0xFFFF])),
    "linear 16-bit jxl": lambda: imagecodecs.jpegxl_encode(np.full_like(MID, 14_150)),
    "16-bit tiff": lambda: tiff(MID),
    "12-bit tiff": lambda: tiff(MID >> 4, bitspersample=12),
    "inverted tiff": lambda: tiff(~MID, photometric="miniswhite"),
    "tiff with alpha": lambda: tiff(
        np.dstack([MID, MID | 0xFFFF]), photometric="minisblack", extrasamples=[2]
    ),
    "float tiff": lambda: tiff(np.full((8, 8), 0.22, np.float32)),
}


@pytest.mark.parametrize("name", GREYS)
def test_grey_is_not_blown_out(thumbnail_of, name):
    assert np.abs(quarters(thumbnail_of(GREYS[name]())) - 128).max() <= 3


@pytest.mark.parametrize(
    ("kind", "mode"),
    [*((kind, "RGBA") for kind in ("PNG", "WEBP", "TIFF", "AVIF", "HEIF", "JXL", "GIF")), ("PNG", "LA")],
)
def test_what_is_transparent_shows_white(thumbnail_of, kind, mode):
    image = scene().convert(mode)
    image.putalpha(0)
    assert quarters(thumbnail_of(encoded(image, kind))).min() >= 250


def in_adobe_rgb():
    profile = imagecodecs.cms_profile("adobergb")
    pixels = imagecodecs.cms_transform(PIXELS, imagecodecs.cms_profile("srgb"), profile, outcolorspace="rgb")
    assert not shows_scene(Image.fromarray(pixels))
    return Image.fromarray(pixels), profile


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_profile_is_applied(thumbnail_of, kind):
    image, profile = in_adobe_rgb()
    assert shows_scene(thumbnail_of(encoded(image, kind, icc_profile=profile)))


def test_profile_of_a_float_tiff_is_applied(thumbnail_of):
    image, profile = in_adobe_rgb()
    assert shows_scene(thumbnail_of(tiff(np.float32(image) / 255, photometric="rgb", iccprofile=profile)))


def test_camera_that_only_names_adobe_rgb(thumbnail_of):
    block = exif(photo={"ColorSpace": 0xFFFF, "ExifInteroperabilityOffset": {1: "R03"}})
    assert shows_scene(thumbnail_of(jpeg(in_adobe_rgb()[0], exif=block)))


@pytest.mark.parametrize(("transfer", "signal"), [(13, 128), (16, 110), (18, 120)], ids=["sRGB", "PQ", "HLG"])
def test_heif_that_names_its_colour_space(thumbnail_of, transfer, signal):
    """Each signal is mid grey by its curve; and the wide gamut makes a dull red vivid."""
    image = Image.new("RGB", (64, 64), (signal,) * 3)
    image.paste((signal, signal - 30, signal - 30), (0, 0, 64, 32))
    data = encoded(image, "HEIF", color_primaries=9, transfer_characteristics=transfer, matrix_coefficients=9)
    red, _, grey, _ = quarters(thumbnail_of(data))
    assert np.abs(grey - 128).max() <= 5
    assert red[0] > 135


@pytest.mark.parametrize(
    ("size", "expected"),
    [((3000, 2000), (384, 256)), ((400, 300), (400, 300)), ((20, 10), (20, 10)), ((8192, 400), (2048, 100))],
)
def test_thumbnail_size(preview_of, size, expected):
    preview = preview_of(jpeg(scene(size)))
    assert (open_thumbnail(preview.jpeg).size, (preview.width, preview.height)) == (expected, size)


def test_small_jpeg_loses_nothing(thumbnail_of):
    data = jpeg(Image.effect_noise((192, 128), 60).convert("RGB"), quality=60)
    assert thumbnail_of(data).tobytes() == open_thumbnail(data).tobytes()


@pytest.mark.parametrize("size", [(96, 64), (900, 600)])
def test_thumbnail_depends_on_the_pixels_alone(preview_of, size):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    dressed = jpeg(
        scene(size), xmp=samples.xmp(), exif=exif(Make="a"), comment="b", icc_profile=srgb, dpi=(9, 9)
    )
    assert preview_of(dressed + b"trailer") == preview_of(jpeg(scene(size)))


def test_only_a_true_appended_preview_stands_in_for_the_photo(thumbnail_of):
    black, preview = Image.new("RGB", (1200, 800)), scene((600, 400))
    data = samples.jpeg_with_preview(black, preview)
    assert shows_scene(thumbnail_of(data))
    edited = data.replace(b"\xff\xd9", b"\0\xff\xd9", 1)
    gain_map = samples.jpeg_with_preview(black, preview, kind=0)
    letterboxed = samples.jpeg_with_preview(black, scene((640, 480)))
    for other in (edited, gain_map, letterboxed, data[:-500]):
        assert quarters(thumbnail_of(other)).max() == 0


def test_heic_thumbnail_is_used_only_when_large_enough(thumbnail_of):
    assert thumbnail_of(encoded(scene((600, 400)), "HEIF", thumbnails=[450])).size == (450, 300)
    assert thumbnail_of(encoded(scene((600, 400)), "HEIF", thumbnails=[150])).size == (384, 256)


@pytest.mark.parametrize("name", ["a.jpg", "a.nef", "a.heic"])
@pytest.mark.parametrize(("data", "reason"), [(b"", "empty"), (b"some text", "not a photo")])
def test_no_photo(metadata_of, preview_of, name, data, reason):
    with pytest.raises(UnreadableFile, match=reason):
        metadata_of(data, name)
    with pytest.raises(UnreadableFile):
        preview_of(data, name)


def test_vast_pictures_are_refused_from_their_header(preview_of):
    header = samples.chunk(b"IHDR", struct.pack(">IIBBBBB", 90_000, 90_000, 8, 2, 0, 0, 0))
    png = b"\x89PNG\r\n\x1a\n" + header + samples.chunk(b"IDAT", b"") + samples.chunk(b"IEND", b"")
    wide = jpeg().replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, 30_000, 30_000))
    jxl = b"\xff\x0a" + (2 << 1 | 89_999 << 3 | 1 << 21).to_bytes(8, "little")
    for data in (png, wide, jxl):
        with pytest.raises(UnreadableFile, match="500 megapixels"):
            preview_of(data, "a.jxl")


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_file_is_reported_and_never_seems_to_have_lost_its_keywords(saved, kind):
    data = samples.with_xmp(kind, samples.xmp({"dc:subject": ["a"]}))
    with PhotoFile(saved(data[:40])) as file, pytest.raises(UnreadableFile):
        file.preview()
    for length in range(40, len(data), len(data) // 25):
        with PhotoFile(saved(data[:length])) as file:
            assert file.metadata().damaged or file.metadata().keywords.flat == ("a",), length


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_damage_gives_a_picture_or_a_clear_error(saved, kind):
    data, chance = samples.with_xmp(kind, samples.xmp({"dc:subject": ["a"]})), random.Random(0)
    outcomes = set()
    for _ in range(25):
        broken = bytearray(data)
        for _ in range(3):
            broken[chance.randrange(min(len(data), 1500))] = chance.randrange(256)
        with PhotoFile(saved(broken)) as file:
            try:
                file.metadata()
                outcomes.add(open_thumbnail(file.preview().jpeg).mode)
            except UnreadableFile:
                outcomes.add("refused")
    assert outcomes <= {"RGB", "refused"}


def test_damaged_thumbnail():
    with pytest.raises(UnreadableFile):
        open_thumbnail(jpeg()[:-200])


def test_fingerprint_follows_the_contents_not_the_name(saved):
    def fingerprint(data, name="a.jpg"):
        with PhotoFile(saved(data, name)) as file:
            return file.fingerprint()

    data = random.Random(0).randbytes(100_000)
    changed = [data[:at] + bytes(8) + data[at + 8 :] for at in (0, 50_000, 99_992)]
    assert fingerprint(data) == fingerprint(data, "b.jpg")
    assert len({fingerprint(other) for other in (data, data + b"\0", data[:9], data[1:10], *changed)}) == 7


def test_many_threads_read_the_same_as_one(saved):
    image, profile = in_adobe_rgb()
    packet = samples.xmp({"dc:subject": ["a"]})
    paths = [
        saved(jpeg(image, icc_profile=profile, exif=exif(Make="x"))),
        saved(samples.dng(packet=packet), "a.dng"),
    ]

    def read(path):
        with PhotoFile(path) as file:
            return file.metadata(), file.preview()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, paths * 20)) == list(map(read, paths)) * 20
