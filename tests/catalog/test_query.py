from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phototagger import BadInput, quote
from phototagger.catalog.query.terms import FIELDS, Term, parse
from tests.helpers import make_photo, make_sidecar


@pytest.fixture
def shelf(library, folder):
    tern = make_photo(folder / "2024/Iceland/tern.jpg", taken="2024-06-30T23:59:59", camera="NIKON Z 8")
    gull = make_photo(folder / "2024/Iceland trip/IMG_10.JPEG", taken="2024-08-01T00:00:00", camera="X100")
    make_photo(folder / "2023/IMG_9.png")
    make_sidecar(tern, ["Birds|Tern", "100%"], rating=5)
    make_sidecar(gull, ["Birds|Black-headed gull", "Köln", 'say "hi"'], rating=3)
    library.index(folder)
    library.keywords.set_synonyms("Birds|Tern", ["Sterna"])
    return library


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "tern IMG_10 IMG_9"),
        ("tag:Birds", "tern IMG_10"),
        ("TAG:birds -tag:tern", "IMG_10"),
        ("tag: Birds|Tern", "tern"),
        ("tag:sterna", "tern"),
        ('tag:"black-headed gull"', "IMG_10"),
        ("tag:“Black-headed gull”", "IMG_10"),
        ('tag:"black-headed gull', "IMG_10"),
        ('tag:"say ""hi"""', "IMG_10"),
        ("tag:Bird", ""),
        ("tag:", "tern IMG_10 IMG_9"),
        ("untagged", "IMG_9"),
        ("-untagged", "tern IMG_10"),
        ('"untagged"', ""),
        ("folder:2024", "tern IMG_10"),
        ("folder:2024/iceland", "tern"),
        ("folder:icel", "tern IMG_10"),
        ("rating:>=4", "tern"),
        ("rating:0", "IMG_9"),
        ("rating:3..5", "tern IMG_10"),
        ("rating:<3", "IMG_9"),
        ("date:2024-06..2024-08", "tern IMG_10"),
        ("date:2024-06", "tern"),
        ("date:>2024-07", "IMG_10"),
        ("date:..2024/6/30", "tern"),
        ("-date:2024", "IMG_9"),
        ("camera:nikon", "tern"),
        ("ext:jpg", "tern IMG_10"),
        ("ext:.PNG", "IMG_9"),
        ("img_", "IMG_10 IMG_9"),
        ("KO\u0308LN", "IMG_10"),
        ("birds\u00a0stern", "tern"),
        ("%", "tern"),
        ("'; DROP TABLE photos; --", ""),
    ],
)
def test_queries(shelf, query, expected):
    assert {photo.path.stem for photo in shelf.photos(query)} == set(expected.split())


def test_an_absolute_folder_matches_only_itself(shelf, folder):
    assert [p.path.stem for p in shelf.photos(f"folder:{quote(str(folder / '2024/Iceland'))}")] == ["tern"]


@pytest.mark.parametrize("query", ["rating:9", "rating:=>4", "date:01/02/2024", "date:2024-13", "x " * 101])
def test_a_bad_query_names_its_fault_at_once(library, query):
    with pytest.raises(BadInput, match=r"rating|date|at most"):
        library.photos(query)


def test_sorting(shelf):
    def order(**options):
        return [photo.path.stem for photo in shelf.photos(**options)]

    assert order() == ["tern", "IMG_10", "IMG_9"]
    assert order(sort="name") == ["IMG_9", "IMG_10", "tern"]
    assert order(sort="rating", descending=True) == ["tern", "IMG_10", "IMG_9"]


@given(st.lists(st.tuples(st.sampled_from(["", *FIELDS]), st.text().filter(str.strip), st.booleans())))
def test_quoted_terms_parse_as_themselves(parts):
    text = " ".join("-" * negated + (field and f"{field}:") + quote(value) for field, value, negated in parts)
    assert parse(text) == [Term(*part) for part in parts]


@given(
    st.lists(
        st.sampled_from([*(f"{f}:" for f in FIELDS), *'-"“ \0\udce9\ud800/~', ".."]) | st.text(max_size=3)
    )
)
def test_any_text_is_answered_or_refused_plainly(shelf, pieces):
    with suppress(BadInput):
        assert len(shelf.photos("".join(pieces))) <= 3
