import json
import os
import struct
import subprocess
import sys
import zlib
from dataclasses import asdict
from datetime import datetime

import imagecodecs
import pytest

from phototagger.media.containers.kind import Kind
from phototagger.media.embedded import Embedded
from phototagger.media.keywords import Keywords, combine
from phototagger.media.xmp import Packet
from tests.media import samples
from tests.media.samples import encoded, exif, iptc, jpeg, scene, segment, xmp

LONG = "Überlange Bezeichnung für ein Schlagwort, das nirgendwo hineinpasst"
CATEGORIES = (
    '<Categories><Category Assigned="0">A<Category Assigned="1">B &amp; C</Category></Category></Categories>'
)


def shown(*files):
    return set(combine(files).values())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "GIF", "AVIF", "HEIF", "JXL", "DNG"])
def test_xmp_in_every_container(metadata_of, kind):
    packet = xmp({"lr:hierarchicalSubject": ["Orte|Köln"], "dc:subject": ["Köln", "東京"], "xmp:Rating": "4"})
    found = metadata_of(samples.with_xmp(kind, packet))
    assert found.keywords == Keywords(paths=("Orte|Köln",), flat=("東京",))
    assert (found.rating, found.damaged, found.recognised) == (4, "", True)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "GIF", "AVIF", "HEIF", "JXL", "DNG"])
def test_broken_xmp_is_not_taken_for_no_keywords(metadata_of, kind):
    assert metadata_of(samples.with_xmp(kind, xmp({"dc:subject": ["a"]})[:-40])).damaged


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "JXL"])
def test_exif_in_every_container(metadata_of, kind):
    block = exif(
        Make="NIKON CORPORATION",
        Model="NIKON D850",
        XPKeywords="Æske;b, c\0".encode("utf-16-le"),
        photo={"DateTimeOriginal": "2020:02:03 04:05:06", "LensModel": "50mm F1.4 | Art"},
        gps={
            "GPSLatitude": (33, 30, 0),
            "GPSLatitudeRef": "S",
            "GPSLongitude": (7, 0, 36),
            "GPSLongitudeRef": "E",
        },
    )
    found = metadata_of(encoded(scene(), kind, exif=block))
    assert (found.camera, found.lens) == ("NIKON D850", "50mm F1.4 | Art")
    assert found.taken == datetime(2020, 2, 3, 4, 5, 6)
    assert found.position == pytest.approx((-33.5, 7.01))
    assert found.keywords.flat == ("Æske", "b, c")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"dc:subject": ["1.10", "a, b", "for_mom", " ", "Sky", "sky"]}, {"1.10", "a, b", "for_mom", "Sky"}),
        ({"dc:subject": "alone"}, {"alone"}),
        ({"dc:subject": ["Ko\u0308ln", "KÖLN"]}, {"Köln"}),
        ({"dc:subject": ["A|B", "b"]}, {"A|B"}),
        ({"digiKam:TagsList": ["A/B"], "dc:subject": ["B", "c"]}, {"A|B", "c"}),
        ({"digiKam:TagsList": ["Music/AC/DC"], "lr:hierarchicalSubject": ["Music|AC/DC"]}, {"Music|AC/DC"}),
        ({"MicrosoftPhoto:LastKeywordXMP": ["A/B"], "mediapro:CatalogSets": ["C|D"]}, {"A|B", "C|D"}),
        ({"acdsee:categories": CATEGORIES}, {"A|B & C"}),
        ({"acdsee:categories": "<Categories>R&D", "dc:subject": ["R&D"]}, {"R&D"}),
        (
            {"lr:hierarchicalSubject": ["darktable|format|nef"], "dc:subject": ["darktable", "nef", "a"]},
            {"a"},
        ),
        ({"dc:subject": ["x" * 1001, "|".join("x" * 33), "a"]}, {"a"}),
    ],
)
def test_keyword_fields(metadata_of, fields, expected):
    assert shown(metadata_of(jpeg(xmp=xmp(fields))).keywords) == expected


def test_rdf_in_its_other_shapes(metadata_of):
    extra = """<dc:subject><rdf:Seq><rdf:li>a<!-- note -->b</rdf:li>
        <rdf:li rdf:parseType="Resource"><rdf:value>qualified</rdf:value></rdf:li></rdf:Seq></dc:subject>
        <crs:Look><rdf:Description dc:subject="of something else" xmp:Rating="1"/></crs:Look>"""
    found = metadata_of(jpeg(xmp=xmp(extra=extra, attributes=' lr:hierarchicalSubject="A|B"') + b"\0\0"))
    assert (shown(found.keywords), found.rating) == ({"ab", "qualified", "A|B"}, None)


def test_sloppy_xmp_is_read_only_where_its_text_is_whole(metadata_of):
    sloppy = metadata_of(jpeg(xmp=xmp({"dc:subject": ["a"]}, extra="<undeclared:b/>")))
    garbled = metadata_of(jpeg(xmp=xmp({"dc:subject": ["R&D"]}).replace(b"&amp;", b"&")))
    assert (sloppy.keywords.flat, garbled.keywords.flat) == (("a",), ())
    assert sloppy.damaged
    assert garbled.damaged


def test_extended_xmp(metadata_of):
    overflow, guid = xmp({"dc:subject": ["far"]}), b"A" * 32
    head = b"http://ns.adobe.com/xmp/extension/\0" + guid + struct.pack(">I", len(overflow))
    pieces = [segment(0xE1, head + struct.pack(">I", at) + overflow[at : at + 500]) for at in (500, 0, 1000)]
    data = jpeg(xmp=xmp({"xmp:Label": guid.decode()}), segments=b"".join(pieces))
    assert metadata_of(data).keywords.flat == ("far",)


def test_xmp_appended_to_a_canon_crw():
    data = b"II\x1a\0\0\0HEAPCCDR" + bytes(99) + Packet(xmp({"dc:subject": ["a"]})).as_embedded() + b"CANON"
    assert Embedded(data, Kind.RAW).metadata().keywords.flat == ("a",)


def test_compressed_xmp_in_jpeg_xl(metadata_of):
    body = b"brobxml " + imagecodecs.brotli_encode(xmp({"dc:subject": ["a"]}))
    data = encoded(scene(), "JXL", use_container=True) + struct.pack(">I", len(body) + 4) + body
    assert metadata_of(data).keywords.flat == ("a",)


@pytest.mark.parametrize(
    ("words", "in_xmp", "expected"),
    [
        (["Výlet".encode(), "Café".encode("cp1252")], [], {"Výlet", "Café"}),
        ([b"??????", b"who?"], ["Хужирт", "whom"], {"Хужирт", "who?", "whom"}),
        ([LONG.encode()[:64]], [LONG], {LONG}),
        ([("語" * 30).encode()[:64]], ["語" * 30], {"語" * 30}),
        ([b"sea"], ["seal"], {"sea", "seal"}),
    ],
)
def test_iptc(metadata_of, words, in_xmp, expected):
    keywords = metadata_of(jpeg(records=iptc(words), xmp=xmp({"dc:subject": in_xmp}))).keywords
    assert set(keywords.flat) == expected


def test_iptc_and_exif_in_other_containers(metadata_of):
    records = iptc([b"a"])
    for data in (
        samples.tiff(tags={33723: records}),
        samples.tiff(tags={34377: samples.photoshop(records)}),
        samples.png(samples.png_profile("iptc", records)),
        samples.png(samples.png_profile("8bim", samples.photoshop(records))),
        samples.png(samples.png_profile("xmp", xmp({"dc:subject": ["a"]}))),
        samples.png(samples.png_profile("APP1", exif(XPKeywords=b"a\0"))),
        samples.png(
            samples.chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(xmp({"dc:subject": "a"})))
        ),
    ):
        assert metadata_of(data).keywords.flat == ("a",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2020-02-03T04:05:06.78+09:00", datetime(2020, 2, 3, 4, 5, 6)),
        ("2020-02-03T04:05Z", datetime(2020, 2, 3, 4, 5)),
        ("2020:02:03 24:61:00", datetime(2020, 2, 3)),
        ("2020/2/3", datetime(2020, 2, 3)),
        ("1921", datetime(1921, 1, 1)),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("2020-13-45", None),
    ],
)
def test_dates(metadata_of, text, expected):
    assert metadata_of(jpeg(xmp=xmp({"photoshop:DateCreated": text}))).taken == expected


def test_which_date_wins(metadata_of):
    def year(original, records=None, **fields):
        packet = xmp({"xmp:CreateDate": "2003", **fields})
        block = exif(photo={"DateTimeOriginal": original})
        return metadata_of(jpeg(xmp=packet, exif=block, records=records)).taken.year

    created = {"photoshop:DateCreated": "2002"}
    assert year("2001:01:01 00:00:00", **created) == 2001
    assert year("0000:00:00 00:00:00", **created) == year("", iptc([], date=b"20020101")) == 2002
    assert year("") == 2003


@pytest.mark.parametrize(
    ("text", "expected"),
    [("-1", -1), ("0", 0), ("3.0", 3), ("4.5", 5), ("99", None), ("nan", None), ("x", None)],
)
def test_ratings(metadata_of, text, expected):
    assert metadata_of(jpeg(xmp=xmp({"xmp:Rating": text}))).rating == expected


@pytest.mark.parametrize(
    ("make", "model", "expected"),
    [
        ("Canon", "Canon EOS R5", "Canon EOS R5"),
        ("OLYMPUS IMAGING CORP.  ", "E-M5", "OLYMPUS E-M5"),
        ("Phase One", "IQ4", "Phase One IQ4"),
        ("", "X100", "X100"),
    ],
)
def test_camera_names(metadata_of, make, model, expected):
    found = metadata_of(jpeg(exif=exif(Make=make, Model=model, photo={"LensModel": "0.0 mm f/0.0"})))
    assert (found.camera, found.lens) == (expected, "")


@pytest.mark.parametrize(
    ("latitude", "longitude", "expected"),
    [
        ("33,30.0S", "70,15,0W", (-33.5, -70.25)),
        ("1.5", "-2", (1.5, -2)),
        ("0,0N", "0,0E", None),
        ("99", "1", None),
    ],
)
def test_positions_in_xmp(metadata_of, latitude, longitude, expected):
    packet = xmp({"exif:GPSLatitude": latitude, "exif:GPSLongitude": longitude})
    assert metadata_of(jpeg(xmp=packet)).position == expected


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_name_that_is_not_utf8(metadata_of):
    assert metadata_of(samples.dng(), os.fsdecode(b"caf\xe9.dng")).camera == "Acme One"


def test_files_together():
    original = Keywords(paths=("Birds|Gull",), flat=("Tern", "Birds", "typo", "??"), inexact=("??",))
    assert shown(Keywords(paths=("birds|Tern",), flat=("東京",)), original) == {
        "birds|Tern", "Birds|Gull", "typo", "東京",
    }  # fmt: skip
    assert shown(Keywords(removed=("birds|tern", "Birds|Gull", "TYPO", "??")), original) == set()


def test_a_removal_gives_way_to_what_its_own_file_lists():
    assert shown(Keywords(flat=("a", "Tern"), removed=("a", "Birds|Tern"))) == {"a", "Tern"}


def test_keywords_survive_json():
    keywords = Keywords(("a|b",), ("c?",), ("d",), ("c?",))
    stored = json.loads(json.dumps(asdict(keywords)))
    assert Keywords(**{name: tuple(value) for name, value in stored.items()}) == keywords


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ("formats, keywords, metadata, files, keyword_list", "PIL exiv2 lxml numpy"),
        ("photo_file", "rawpy pillow_heif pillow_jxl tifffile imagecodecs"),
    ],
)
def test_start_up_stays_light(modules, heavy):
    code = f"import sys; from phototagger.media import {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not set(heavy.split()) & set(loaded.split())
