from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from phototagger.gui.panels.keyword_tree import KEYWORD_TYPE
from phototagger.gui.tiles.grid import SELECTION_TYPE
from tests.gui.test_first_run import drop

MARKUP = "<b>R&D</b> <img src=x>"


def state_of(user, tag):
    row = user.inspector.tags.list.rows.get(tag)
    return row and (row.check, row.figure)


def test_typing_a_keyword_on_a_mixed_selection(user):
    chosen = {"red-00.jpg", "red-09.jpg", "green-00.jpg"}
    user.select(*chosen)
    user.wait(lambda: state_of(user, "red") == (Qt.CheckState.PartiallyChecked, "1 of 3"))
    user.press("T")
    user.type("Places|Iceland, re")
    user.press("Down", "Return")
    user.wait(lambda: state_of(user, "red") == (Qt.CheckState.Checked, "all"))
    assert user.having("Places|Iceland") == chosen
    assert user.status.message.text() == "Add 2 keywords to 3 photos"
    assert user.grid.hasFocus()
    user.press("Ctrl+Z")
    user.wait(lambda: not user.having("Places|Iceland"))
    assert user.having("red") & chosen == {"red-00.jpg"}


def test_enter_takes_what_was_typed_and_not_the_first_completion(user):
    user.select("red-09.jpg")
    user.press("Ctrl+K")
    user.type("re")
    assert user.inspector.tags.entry.popup.isVisible()
    user.press("Return")
    user.wait(lambda: user.having("re") == {"red-09.jpg"})


def test_a_refused_keyword_stays_in_the_box(user):
    user.select("red-09.jpg")
    user.press("T")
    user.type("darktable|x")
    user.press("Return")
    user.wait(user.window.errors.isVisible)
    assert user.inspector.tags.entry.text() == "darktable|x"
    user.window.errors.hide()


def test_clicking_a_keyword_gives_it_to_all_and_then_to_none(user):
    user.select("red-00.jpg", "red-09.jpg")
    user.wait(lambda: state_of(user, "red") == (Qt.CheckState.PartiallyChecked, "1 of 2"))
    for expected in (Qt.CheckState.Checked, Qt.CheckState.Unchecked):
        user.click_row(user.inspector.tags.list, "red")
        user.wait(lambda expected=expected: state_of(user, "red")[0] == expected)
    assert len(user.having("red")) == 5


def test_suggestions_keep_their_numbers_and_touch_only_their_photos(user, library, photos):
    user.select("red-09.jpg", "red-10.jpg", "blue-09.jpg")
    user.wait(lambda: user.suggested() == ["red", "blue"])
    user.press("Alt+1")
    user.wait(lambda: {"red-09.jpg", "red-10.jpg"} <= user.having("red"))
    user.wait_for_training()
    assert "blue-09.jpg" not in user.having("red")
    user.click(user.inspector.suggestions.rows[1].why)
    support = user.dialog().support
    user.wait(lambda: len(support.tiles))
    assert set(user.names(support)) <= user.having("blue")
    user.press("Esc", "Alt+Shift+2")
    user.wait(lambda: library.status().undo == "Reject “blue” for 1 photo")


def test_copying_and_pasting_keywords(user):
    user.select("green-00.jpg")
    user.press("Ctrl+C")
    user.wait(lambda: user.status.message.text() == "Copied 1 keyword.")
    user.select("blue-11.jpg")
    user.press("Ctrl+V")
    user.wait(lambda: "blue-11.jpg" in user.having("green"))


def test_accept_all_does_what_its_preview_says(user, library):
    user.press("Ctrl+Shift+Return")
    dialog = user.dialog()
    user.press("Home")
    user.wait(lambda: dialog.batch and dialog.batch.count)
    expected = {each.tag: {photo.path.name for photo in each.photos} for each in dialog.batch.suggestions}
    before, count = {tag: user.having(tag) for tag in expected}, dialog.batch.count
    assert f"{count} suggestion" in dialog.accept_button.text()
    assert "Expect about" in dialog.summary.text()
    user.press("Return")
    user.wait(lambda: library.status().tagged > 18)
    assert {tag: user.having(tag) - before[tag] for tag in expected} == expected
    user.press("Ctrl+Z")
    user.wait(lambda: library.status().tagged == 18)


def test_merging_two_keywords_and_undoing_it(user):
    tree = user.sidebar.keywords.tree
    user.choose(user.open_menu_of(tree, "green"), "Merge into")
    user.type("purple")
    user.press("Return")
    user.wait(user.dialog().error.isVisible)
    user.press("Ctrl+A")
    user.type("bl")
    user.press("Tab", "Return")
    user.wait_until_closed()
    user.wait(lambda: tree.top_keys() == ["blue", "red"] and tree.rows["blue"].figure == "12")
    user.press("Ctrl+Z")
    user.wait(lambda: tree.top_keys() == ["blue", "green", "red"])


def test_renaming_a_keyword_carries_its_filter_along(user):
    tree = user.sidebar.keywords.tree
    user.click_row(tree, "red")
    user.wait_for_photos(6)
    user.choose(user.open_menu_of(tree, "red"), "Rename")
    user.type("crimson")
    user.press("Return")
    user.wait(lambda: user.state.filter.value.keyword == "crimson")
    user.wait_for_photos(6)


def test_a_synonym_finds_and_gives_its_keyword(user):
    user.choose(user.open_menu_of(user.sidebar.keywords.tree, "red"), "Synonyms")
    user.type("scarlet, rot")
    user.press("Return")
    user.wait(lambda: user.session.vocabulary.value.by_path["red"].synonyms)
    user.wait_until_closed()
    user.select("red-09.jpg")
    user.press("T")
    user.type("scar")
    user.press("Tab", "Return")
    user.wait(lambda: "red-09.jpg" in user.having("red"))


def test_dropping_photos_and_keywords_on_a_keyword(user):
    tree = user.sidebar.keywords.tree
    user.select("red-10.jpg", "red-11.jpg")
    for kind, content in ((SELECTION_TYPE, b""), (KEYWORD_TYPE, b"blue")):
        data = QMimeData()
        data.setData(kind, content)
        drop(tree.viewport(), data, user.row_centre(tree, "green"))
    user.wait(lambda: len(user.having("green|blue")) == 6)
    assert {"red-10.jpg", "red-11.jpg"} <= user.having("green")


def test_look_alike_spellings_are_merged(user, library, photos):
    library.add_tag("Greens", photos["green"][6])
    library.add_tag("reds", photos["red"][6])
    user.choose_in_bar("Keywords", "Look-alike")
    table = user.dialog().table
    user.wait(lambda: ("red", "reds") in [pair[:2] for pair in table.items])
    user.click_button("Merge 1 pair")
    user.wait(lambda: "red-06.jpg" in user.having("red"))


def test_a_keyword_that_looks_like_markup_stays_text(user, library, photos):
    def as_shown(tooltip):
        document = QTextDocument()
        document.setHtml(tooltip)
        return document.toPlainText()

    library.add_tag(MARKUP, photos["red"][:6])
    tree = user.sidebar.keywords.tree
    user.click_row(tree, MARKUP)
    user.wait_for_photos(6)
    assert as_shown(tree.currentItem().toolTip(0)) == MARKUP
    chip = user.workspace.scope_bar.chips["keyword"]
    assert "R&&D" in chip.text()
    assert MARKUP in as_shown(chip.toolTip())
    menu = user.open_menu_of(tree, MARKUP)
    assert "R&&D" in menu.actions()[0].text()
    user.choose(menu, "Review")
    user.wait_for_page(user.review)
    assert as_shown(user.review.title.toolTip()) == user.review.title.text() == MARKUP
    user.press("W")
    assert MARKUP in user.dialog().heading.text()
    labels = [each for each in user.window.findChildren(QLabel) if each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}


def test_a_photo_stays_in_the_filter_while_it_is_being_keyworded(user):
    user.click_row(user.sidebar.places, "Without keywords")
    user.wait_for_photos(18)
    user.select("red-09.jpg")
    for tag in ("first", "second"):
        user.press("T")
        user.type(tag)
        user.press("Return")
        user.wait_for_keyword(tag)
    assert user.having("second") == user.selected() == {"red-09.jpg"}
    user.press("Ctrl+D")
    user.wait_for_photos(17)
