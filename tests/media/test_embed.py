import hashlib
from io import BytesIO

import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, IptcImagePlugin

from phototagger import names
from phototagger.errors import UnreadableFile
from phototagger.media.containers.jpeg import Jpeg
from phototagger.media.embed import CannotEmbed, embed_keywords
from phototagger.media.keywords import Keywords, combine
from phototagger.media.photo_file import PhotoFile
from tests.media import samples
from tests.media.samples import exif, iptc, jpeg, scene, segment, stamp, xmp
from tests.media.test_sidecar import keyword_sets

OLD = xmp({"dc:subject": ["old"], "xmp:Rating": "2"})
WINDOWS = exif(Make="Acme", XPKeywords="old;Tern".encode("utf-16-le"))
FILES = {
    "bare.jpg": jpeg(),
    "full.jpg": jpeg(xmp=OLD, exif=WINDOWS, records=iptc([b"old"])) + b"a video",
    "latin.jpg": jpeg(records=iptc([b"old"], caption=b"caf\xe9")),
    "bare.png": samples.png(),
    "full.png": samples.with_xmp("PNG", OLD),
    "bare.tif": samples.tiff(byteorder=">"),
    "full.tif": samples.tiff(
        tags={700: OLD, 33723: iptc([b"old"]), 34377: samples.photoshop(iptc([b"old"]))}
    ),
    "bare.dng": samples.dng(),
    "full.dng": samples.dng(packet=OLD),
}


def embed(path, wanted):
    embed_keywords(path, wanted, expect=stamp(path))
    return path.read_bytes()


def read(path):
    with PhotoFile(path) as file:
        return file.metadata(), file.preview()


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(edits=st.lists(keyword_sets, min_size=1, max_size=3))
def test_only_the_keywords_change(tmp_path_factory, name, edits):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(FILES[name])
    before, picture = read(path)
    for wanted in edits:
        embed(path, wanted)
        after, preview = read(path)
        assert combine([after.keywords]).keys() == set(map(names.fold, wanted))
        assert (after.rating, after.camera, preview) == (before.rating, before.camera, picture)


def test_jpeg_keeps_exif_pixels_and_trailer_byte_for_byte(saved):
    old = FILES["full.jpg"]
    new = embed(saved(old), ["Orte|Köln"])
    assert WINDOWS in new
    assert new.endswith(old[old.index(b"\xff\xdb") :])


@pytest.mark.parametrize(("caption", "encoding"), [(b"plain", "utf-8"), (b"caf\xe9", "cp1252")])
def test_iptc_follows_without_garbling_the_caption(saved, caption, encoding):
    image = Image.open(BytesIO(embed(saved(jpeg(records=iptc([b"old"], caption=caption))), ["Orte|Köln"])))
    found, resources = IptcImagePlugin.getiptcinfo(image), image.info["photoshop"]
    assert (found[2, 25], found[2, 120]) == ([b"Orte", "Köln".encode(encoding)], caption)
    assert ((1, 90) in found) == (encoding == "utf-8")
    assert resources[0x0425] == hashlib.md5(resources[0x0404]).digest()


def test_trailing_images_stay_reachable(saved):
    old = samples.jpeg_with_preview(scene(), scene((48, 32)), records=iptc([b"old"]))
    new = embed(saved(old), ["a much longer keyword"])
    assert Jpeg(new).previews() == Jpeg(old).previews() == [jpeg(scene((48, 32)))]


def test_a_removed_windows_keyword_stays_removed_but_can_return_in_a_sidecar(saved):
    path = saved(jpeg(exif=WINDOWS))
    embed(path, ["Tern"])
    embed(path, ["Tern", "new"])
    keywords = read(path)[0].keywords
    assert combine([keywords]).keys() == {"tern", "new"}
    assert "old" in combine([keywords, Keywords(paths=("old",))])


def test_tiff_stays_valid_leaves_no_trace_and_does_not_grow_with_each_write(saved):
    path = saved(FILES["full.tif"], "a.tif")
    first = embed(path, ["one"])
    assert b"old" not in first
    assert len(embed(path, ["two"])) == len(first)
    with tifffile.TiffFile(path) as file:
        assert b">two<" in file.pages.first.tags[700].value


def test_nothing_to_change_writes_nothing(saved):
    assert embed(saved(jpeg()), []) == jpeg()


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.nef", samples.dng(), "only into"),
        ("a.jpg", samples.encoded(scene(), "WEBP"), "WEBP"),
        ("a.jpg", jpeg(xmp=OLD[:-30]), "not well-formed"),
        ("a.jpg", jpeg()[:100], "cut short"),
        ("a.jpg", jpeg(xmp=xmp({"crs:Mask": "x" * 64_700})), "65,502"),
        ("a.jpg", jpeg(xmp=xmp(), segments=segment(0xE1, samples.XMP_SIGNATURE + OLD) * 2), "a place where"),
        ("a.jpg", jpeg(segments=segment(0xEB, b"JP\0\1jumbjumdc2pa")), "Content Credentials"),
        ("a.jpg", jpeg(records=iptc([b"old"]) + b"junk"), "IPTC"),
        ("a.png", samples.png(samples.png_profile("iptc", iptc([b"old"]))), "IPTC"),
        ("a.tif", samples.tiff(bigtiff=True), "BigTIFF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_safe_is_refused(saved, name, data, reason):
    path = saved(data, name)
    with pytest.raises(CannotEmbed, match=reason):
        embed(path, ["new"])
    assert path.read_bytes() == data


def test_a_changed_file_is_no_reason_for_a_sidecar(saved):
    with pytest.raises(UnreadableFile, match="changed by another program") as caught:
        embed_keywords(saved(jpeg()), ["a"], expect=(1, 2))
    assert not isinstance(caught.value, CannotEmbed)
