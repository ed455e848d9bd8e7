import csv
import json
import os

import pytest

from phototagger import BadInput, Library, StorageError
from tests.helpers import make_photo, tags_by_name


@pytest.fixture
def decided(library, folder, photos):
    odd = make_photo(folder / os.fsdecode(b"caf\xe9.jpg"))
    library.index(folder)
    library.add_tag("Birds|Gulls, Terns", [*photos["red"][:2], odd])
    library.accept("=1+1", photos["red"][0])
    library.reject("東京", photos["red"][1])
    library.keywords.set_synonyms("Birds", ["Aves"])
    return library


def decisions(file):
    return {os.path.basename(p["path"]): p["decisions"] for p in json.loads(file.read_bytes())["photos"]}


def test_json_carries_everything_to_a_library_at_another_path(decided, folder, tmp_path):
    decided.export_tags(tmp_path / "out.json")
    with Library.open(tmp_path / "other", features=["classic"]) as other:
        other.index(folder.rename(tmp_path / "elsewhere"))
        assert not other.import_tags(tmp_path / "out.json").problems
        other.export_tags(tmp_path / "again.json")
        assert tags_by_name(other) == tags_by_name(decided)
        assert list(other.keywords) == list(decided.keywords)
        other.undo()
        assert other.status().tagged == 0
    assert decisions(tmp_path / "again.json") == decisions(tmp_path / "out.json")
    assert decisions(tmp_path / "out.json")["red-01.jpg"] == {
        "Birds|Gulls, Terns": "typed",
        "東京": "rejected",
    }


def test_an_import_takes_no_tag_away_and_lists_unknown_photos(decided, photos, tmp_path):
    entries = [
        {"path": str(path), "decisions": {"=1+1": "rejected"}} for path in (photos["red"][0], "/gone.jpg")
    ]
    (file := tmp_path / "in.json").write_text(json.dumps({"format": 1, "keywords": [], "photos": entries}))
    assert [problem.path.name for problem in decided.import_tags(file).problems] == ["gone.jpg"]
    assert "=1+1" in decided.photo(photos["red"][0]).tags


def test_csv_cells_stay_text(decided, photos, tmp_path):
    decided.export_tags(tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert [str(photos["red"][0]), "'=1+1", "accepted"] in rows
    assert [str(photos["red"][0]), "Birds|Gulls, Terns", "typed"] in rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1"),
        ("[]", "the lists"),
        ("[" * 100_000, "recursion"),
        ('{"format": 2}', "newer"),
        ('{"format": 1, "keywords": [3], "photos": []}', "a keyword needs"),
        (
            '{"format": 1, "keywords": [], "photos": [{"path": "a", "decisions": {"x": "maybe"}}]}',
            "“maybe”, for a",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_import_names_its_fault(library, tmp_path, text, cause):
    (tmp_path / "in.json").write_text(text)
    with pytest.raises(BadInput, match=cause):
        library.import_tags(tmp_path / "in.json")


def test_files_that_cant_be_used_are_named(library, tmp_path):
    with pytest.raises(StorageError, match="missing"):
        library.import_tags(tmp_path / "missing.json")
    with pytest.raises(BadInput, match=r"\.csv or \.json"):
        library.export_tags(tmp_path / "photo.jpg")
