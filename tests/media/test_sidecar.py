import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger import names
from phototagger.errors import UnreadableFile
from phototagger.media.keywords import Keywords, combine, is_hidden
from phototagger.media.sidecar import MAX_BYTES, read_sidecar, write_sidecar
from phototagger.media.xmp import Packet
from tests.media.samples import stamp, xmp

AWKWARD = [
    "Birds",
    "birds",
    "Tern",
    "AC/DC",
    "AC",
    "DC",
    "/",
    "a, b",
    "<b>&amp;",
    "ß",
    "SS",
    "darktable",
    "東京",
    "??",
]
levels = st.sampled_from(AWKWARD) | st.text(max_size=6) | st.sampled_from(["darktable/x", "é" * 40, "x" * 70])
paths = st.lists(levels, min_size=1, max_size=3).map("|".join).map(names.tidy).filter(bool)
keyword_sets = st.lists(paths.filter(lambda path: not is_hidden(path)), max_size=6)
LISTS = ["dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList", "MicrosoftPhoto:LastKeywordXMP",
         "mediapro:CatalogSets", "acdsee:categories"]  # fmt: skip
foreign_fields = st.dictionaries(st.sampled_from(LISTS), st.lists(paths, max_size=4) | paths)


def write(path, wanted, removed=()):
    write_sidecar(path, wanted, removed, expect=stamp(path))
    return Packet(path.read_bytes())


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(foreign_fields, st.lists(st.tuples(keyword_sets, keyword_sets), min_size=1, max_size=3))
def test_what_is_written_is_what_is_read(tmp_path_factory, fields, edits):
    path = tmp_path_factory.getbasetemp() / "property.xmp"
    path.write_bytes(xmp(fields))
    hidden = set(filter(is_hidden, read_sidecar(path).keywords.paths))
    for wanted, removed in edits:
        write(path, wanted, removed)
        keywords = read_sidecar(path).keywords
        assert combine([keywords]).keys() == set(map(names.fold, wanted))
        assert set(map(names.fold, keywords.removed)) == set(map(names.fold, removed))
        assert hidden <= set(keywords.paths)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(foreign_fields, keyword_sets, st.randoms())
def test_a_sidecar_overrules_an_untouched_original(tmp_path_factory, fields, added, chance):
    path = tmp_path_factory.getbasetemp() / "overrule.xmp"
    path.write_bytes(xmp(fields))
    original = read_sidecar(path).keywords
    had = combine([original])
    wanted = {names.fold(p): p for p in [*(p for p in had.values() if chance.random() < 0.5), *added]}
    path.unlink()
    write(path, wanted.values(), [had[key] for key in had.keys() - wanted.keys()])
    assert combine([original, read_sidecar(path).keywords]).keys() == wanted.keys()


def test_a_new_sidecar_has_the_fields_that_programs_look_for(tmp_path):
    packet = write(tmp_path / "a.xmp", ["Birds|Tern", "sky"])
    assert packet.values("dc:subject") == ["Birds", "Tern", "sky"]
    assert packet.values("lr:hierarchicalSubject") == ["Birds|Tern", "sky"]
    assert packet.values("digiKam:TagsList") == ["Birds/Tern", "sky"]
    assert "phototagger:removed" not in packet


def test_every_field_is_kept_current_with_the_smallest_edit(saved):
    categories = '<Categories><Category Assigned="1">Zoo</Category></Categories>'
    fields = {
        "dc:subject": ["Zoo", "Birds", "Tern", "Gull", "darktable", "changed"],
        "lr:hierarchicalSubject": ["Zoo", "Birds|Tern", "darktable|changed", "Birds|Gull"],
        "MicrosoftPhoto:LastKeywordXMP": ["Birds/Tern", "Zoo"],
        "acdsee:categories": categories,
    }
    packet = write(saved(xmp(fields), "a.xmp"), ["A|B", "Zoo", "Birds|Gull"])
    assert packet.values("dc:subject") == ["Zoo", "Birds", "Gull", "darktable", "changed", "A", "B"]
    assert packet.values("lr:hierarchicalSubject") == ["Zoo", "darktable|changed", "Birds|Gull", "A|B"]
    assert packet.values("MicrosoftPhoto:LastKeywordXMP") == ["Zoo", "A/B", "Birds/Gull"]
    assert '<Category Assigned="0">A<Category Assigned="1">B</Category>' in packet.text("acdsee:categories")
    assert "mediapro:CatalogSets" not in packet


def test_a_new_spelling_takes_the_place_of_the_old(tmp_path):
    write(path := tmp_path / "a.xmp", ["birds|tern", "sky"])
    packet = write(path, ["Birds|Tern", "sky"])
    assert packet.values("dc:subject") == ["Birds", "Tern", "sky"]
    assert packet.values("digiKam:TagsList") == ["Birds/Tern", "sky"]
    assert read_sidecar(path).keywords.paths == ("Birds|Tern", "sky")


@pytest.mark.parametrize(
    ("hierarchy", "subject", "expected"),
    [
        (["sky"], ["sky"], {"sky"}),
        (["Sea|Tern", "AC/DC"], ["Tern", "AC/DC"], {"Sea|Tern", "AC/DC"}),
        ([], ["Tern", "sky"], {"Birds|Tern", "sky"}),
    ],
    ids=["deleted", "moved", "by a program without hierarchies"],
)
def test_a_stale_field_does_not_undo_an_edit_in_lightroom_or_darktable(
    tmp_path, hierarchy, subject, expected
):
    packet = write(path := tmp_path / "a.xmp", ["Birds|Tern", "AC/DC", "sky", "cut, by darktable"])
    packet.edit_list("lr:hierarchicalSubject", lambda _: None, hierarchy)
    packet.edit_list("dc:subject", lambda _: None, subject)
    packet.edit_list("digiKam:TagsList", str, ["from Immich"])
    path.write_bytes(packet.as_sidecar())
    found = combine([read_sidecar(path).keywords]).values()
    assert set(found) == expected | {"from Immich", "cut, by darktable"}


def test_all_other_lines_stay(saved):
    extra = "   <!-- a note -->\n   <crs:Mask><![CDATA[<kept>]]></crs:Mask>\n"
    body = xmp({"xmp:Rating": "3"}, extra=extra, attributes=' crs:Exposure="+0.50"')
    old = b'<?xml version="1.0" encoding="UTF-8"?>\n<?xpacket begin=""?>\n' + body + b'<?xpacket end="w"?>\n'
    write(path := saved(old, "a.xmp"), ["a"], ["b"])
    remaining = iter(path.read_bytes().splitlines())
    assert all(line in remaining for line in old.splitlines())


def test_nothing_to_change_writes_nothing(tmp_path):
    write(path := tmp_path / "a.xmp", ["a"], ["b"])
    os.utime(path, ns=(0, 0))
    write(path, ["a"], ["b"])
    assert path.stat().st_mtime_ns == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(saved, encoding):
    path = saved(xmp({"dc:subject": ["Köln"]}).decode().replace("\n", "\r\n").encode(encoding), "a.xmp")
    assert read_sidecar(path).keywords == Keywords(flat=("Köln",))
    write(path, ["Köln", "b"])
    assert "Köln" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("data", [b"", b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'])
def test_an_empty_sidecar_can_be_filled(saved, data):
    assert write(saved(data, "a.xmp"), ["a"]).values("dc:subject") == ["a"]


def test_a_zero_byte_sidecar_is_not_one_without_keywords(saved):
    with pytest.raises(UnreadableFile, match="empty"):
        read_sidecar(saved(b"", "a.xmp"))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (xmp()[:-30], "not well-formed"),
        (b"<html/>", "not XMP"),
        (b'<!DOCTYPE x [<!ENTITY e "text">]>' + xmp(extra="<dc:subject>&e;</dc:subject>"), "DOCTYPE"),
    ],
)
def test_what_does_not_parse_is_left_alone(saved, data, reason):
    path = saved(data, "a.xmp")
    with pytest.raises(UnreadableFile, match=reason):
        read_sidecar(path)
    with pytest.raises(UnreadableFile, match=reason):
        write(path, ["a"])
    assert path.read_bytes() == data


def test_size_limit(saved):
    os.truncate(path := saved(b"", "a.xmp"), MAX_BYTES + 1)
    with pytest.raises(UnreadableFile, match="64 MB"):
        read_sidecar(path)


@pytest.mark.parametrize("expect", [None, (1, 2)])
def test_a_file_that_is_not_as_expected_is_left_alone(saved, expect):
    path = saved(xmp(), "a.xmp")
    with pytest.raises(UnreadableFile, match="changed by another program"):
        write_sidecar(path, ["a"], expect=expect)
    assert path.read_bytes() == xmp()


def test_an_outside_edit_during_the_write_wins(saved, monkeypatch):
    path, theirs = saved(xmp(), "a.xmp"), xmp({"dc:subject": ["theirs"]})
    monkeypatch.setattr(os, "fsync", lambda _: path.write_bytes(theirs))
    with pytest.raises(UnreadableFile, match="changed by another program"):
        write(path, ["ours"])
    assert [file.read_bytes() for file in path.parent.iterdir()] == [theirs]
