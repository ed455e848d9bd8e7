import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QTreeWidgetItemIterator

from phototagger import Keyword, names
from phototagger.gui.session.query import Query
from phototagger.gui.session.vocabulary import Vocabulary
from phototagger.gui.session.workers import Workers
from phototagger.gui.tiles.layout import Cell, Layout
from phototagger.gui.widgets.outline import Outline, Row

VOCABULARY = Vocabulary(
    [
        Keyword("Birds", 9),
        Keyword("Birds|Tern", 2, ("Seeschwalbe",)),
        Keyword("Lanterns", 50),
        Keyword("Ternate", 7),
        Keyword("Fruit|Orange", 1),
        Keyword("Colour|Orange", 1),
        Keyword("Washington, D.C.", 1),
    ]
)


def test_completions_put_whole_names_before_starts_before_the_rest():
    assert VOCABULARY.completions("TERN", 9) == ["Birds|Tern", "Ternate", "Lanterns"]
    assert VOCABULARY.completions("seesch", 9) == ["Birds|Tern"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tern, sea ,", ["Birds|Tern", "sea"]),
        ("orange", ["orange"]),
        ("washington, d.c.", ["Washington, D.C."]),
        ("Washington, D.C., tern", ["Washington, D.C.", "Birds|Tern"]),
        (" , ", []),
    ],
)
def test_typed_text_becomes_keywords(typed, meant):
    assert VOCABULARY.split(typed) == meant


@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=5), st.integers(1, 5), st.booleans(), st.integers(0, 900)
)
def test_a_layout_finds_its_own_tiles(sizes, columns, titled, top):
    count = sum(sizes)
    layout = Layout(count, np.cumsum([0, *sizes[:-1]])[: len(sizes) * titled], Cell(columns, 50, 40))
    for position in range(count):
        cell = layout.rect(position)
        assert layout.at(cell.centre) == position
        assert cell.bottom < layout.height
        assert position in layout.between(top, top + 100) or cell.bottom <= top or cell.y > top + 100
        below = layout.rect(layout.lines_away(position, 1))
        assert below.y > cell.y or cell.y == layout.rect(count - 1).y


trees = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("|".join), max_size=8)


@settings(max_examples=40)
@given(st.lists(trees, max_size=4))
def test_an_outline_ends_up_as_its_last_rows(qtbot, themed, versions):
    outline = Outline("Test")
    for paths in versions:
        listed = list(dict.fromkeys(above for path in paths for above in names.lineage(path)))
        outline.show_rows([Row(path, path, parent=names.parent(path)) for path in listed])
        expected = sorted(listed, key=lambda path, listed=listed: [*map(listed.index, names.lineage(path))])
        qtbot.waitUntil(
            lambda expected=expected: (
                [each.value().text(0) for each in QTreeWidgetItemIterator(outline)] == expected
            )
        )


def test_a_query_drops_the_answers_that_were_overtaken(qtbot, library):
    owner, answers = QObject(), []
    workers = Workers(library, owner)
    query = Query(workers, owner, answers.append)
    query.ask_long(lambda _, cancel: cancel.wait() and "first")
    query.ask(lambda _: "second")
    query.ask(lambda _: threading.current_thread().name)
    qtbot.waitUntil(lambda: not query.busy, timeout=60_000)
    workers.close()
    assert [answer.split("_")[0] for answer in answers] == ["phototagger-query"]
