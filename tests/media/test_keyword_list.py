import os

import pytest
from hypothesis import given, settings

from phototagger import names
from phototagger.errors import BadInput
from phototagger.media.keyword_list import MAX_BYTES, Term, read_keyword_list, write_keyword_list
from tests.media.test_sidecar import keyword_sets

TEXT = "[Animals]\n\tBirds\n\t\t{Aves}\n\t\t{Vögel}\n\t\tGulls, Terns\nAnimals at work\n"
TERMS = [
    Term("Animals", exported=False),
    Term("Animals|Birds", ("Aves", "Vögel")),
    Term("Animals|Birds|Gulls, Terns"),
    Term("Animals at work"),
]


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " \t\n\t\n").strip(),
        TEXT.replace("ö", "o\u0308") + "[animals]\n\tbirds\n\t\t{aves}\n",
    ],
)
def test_reading_as_it_is_saved_and_typed(saved, text):
    assert read_keyword_list(saved(text.encode(), "list.txt")) == TERMS


def test_writing(tmp_path):
    write_keyword_list(path := tmp_path / "list.txt", reversed(TERMS))
    assert path.read_bytes() == TEXT.encode()


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(keyword_sets)
def test_every_path_comes_back_with_its_parents(tmp_path_factory, paths):
    file = tmp_path_factory.getbasetemp() / "list.txt"
    write_keyword_list(file, map(Term, paths))
    expected = {names.fold(step) for path in paths for step in names.lineage(path)}
    assert {names.fold(term.path) for term in read_keyword_list(file)} == expected


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"a\n\t\tb", "line 2: It is indented too far"),
        (b"a\n    b", "line 2: It is indented with spaces"),
        (b"a\tb", "line 1: It has a tab between"),
        (b"{a}", "line 1: A synonym"),
        (b"a\n[]", "line 2: A keyword can't be empty"),
        (b"a\nK\xf6ln", "line 2: This isn't UTF-8"),
        ("a".encode("utf-16-le"), "line 1: This isn't UTF-8"),
        (b"x" * 1001, "line 1: .* at most 1000"),
    ],
)
def test_faults_are_named_with_their_line(saved, data, reason):
    with pytest.raises(BadInput, match=reason):
        read_keyword_list(saved(data, "list.txt"))


def test_size_limit(saved):
    os.truncate(path := saved(b"", "list.txt"), MAX_BYTES + 1)
    with pytest.raises(BadInput, match="16 MB"):
        read_keyword_list(path)
