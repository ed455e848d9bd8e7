from datetime import datetime, timedelta

from PIL import ExifTags, Image, ImageEnhance
from PySide6.QtCore import QRect

from phototagger import Library
from phototagger.gui.tiles.board import Mark
from tests.gui.user import SHIFT
from tests.helpers import picture


def start_review(user, tag):
    user.click_row(user.sidebar.queue, tag)
    user.wait_for_page(user.review)
    return user.review.board


def commit(user, page):
    user.press("Return")
    assert page.waiting
    user.wait(lambda: not page.waiting)
    user.wait_for_page(page)


def test_two_pages_one_undone_and_a_rejection_that_outlasts_a_restart(user, launch, library):
    user.press(*"++++++")
    user.state.tick_from.set(0)
    board = start_review(user, "red")
    first = user.names(board)
    assert 1 < len(first) <= 6
    user.click_tile(board, 1)
    commit(user, user.review)
    before_second = user.having("red")
    assert before_second == {f"red-0{n}.jpg" for n in range(6)} | set(first) - {first[1]}

    second = user.names(board)
    assert not set(first) & set(second)
    user.press("Space")
    commit(user, user.review)
    assert user.having("red") == before_second | set(second[1:])
    user.press("Ctrl+Z")
    user.wait(lambda: user.names(board) == second and not user.review.waiting)
    assert user.having("red") == before_second
    assert board.with_mark(Mark.NO) == [0]

    user.window.close()
    with Library.open(library.directory, features=["classic"]) as reopened:
        again = launch(reopened)
        again.wait_for_page(again.review)
        offered = {each.photo.path.name for each in again.review.board.suggestions}
        again.window.close()
    assert first[1] not in offered
    assert set(second) <= offered


def test_only_marked_tiles_on_screen_are_decided(user, library):
    board = start_review(user, "green")
    assert board.places.count < len(board.suggestions)
    assert all(
        board.viewport().rect().contains(QRect(*board.rect_of(at))) for at in range(board.places.count)
    )
    ticked = {user.names(board)[at] for at in board.with_mark(Mark.YES)}
    assert 0 < len(ticked) < board.places.count
    assert user.review.commit_button.text().startswith(f"Accept {len(ticked)} ")
    before = user.having("green")
    user.press("Return", "Return", "Return")
    user.wait(lambda: not user.review.waiting)
    assert user.having("green") == before | ticked
    assert len(library.candidates("green", 100, 0)) == 30 - len(ticked)


def test_skipping_decides_nothing(user, library):
    board, last_step = start_review(user, "blue"), library.status().undo
    skipped = set(user.names(board))
    user.press("S")
    user.wait_for_page(user.review)
    assert not skipped & set(user.names(board))
    assert library.status().undo == last_step


def test_marking_by_keys_runs_and_the_slider(user):
    board = start_review(user, "red")
    last = board.places.count - 1
    for expected in (Mark.YES, Mark.NO, Mark.OPEN, Mark.YES):
        user.click_tile(board, last)
        assert board.mark_of(last) is expected
    user.click_tile(board, last - 2, SHIFT)
    user.press("Home", "Del", "Right", "U", *"]" * 10)
    assert board.with_mark(Mark.NO) == [0]
    assert board.with_mark(Mark.YES)[-3:] == [last - 2, last - 1, last]
    assert board.mark_of(1) is Mark.OPEN
    user.press("Shift+Del")
    assert not board.with_mark(Mark.OPEN)


def test_the_page_keeps_still_through_retraining_and_the_loupe(user, library, photos):
    board = start_review(user, "red")
    user.press("End", "Space")
    before = board.suggestions, dict(board.by_hand), board.current
    learnt = library.learnt_at
    library.add_tag("red", photos["green"][6:])
    user.wait(lambda: library.learnt_at != learnt)
    user.press("E")
    user.wait(lambda: user.stage.loupe.shown)
    user.press("Esc")
    user.wait_for_page(user.review)
    assert (board.suggestions, board.by_hand, board.current) == before


def test_enter_with_nothing_marked_goes_to_the_next_keyword(user):
    board = start_review(user, "red")
    for _ in board.with_mark(Mark.YES):
        user.press("U", "Right")
    assert user.review.commit_button.text().startswith("Next keyword")
    user.press("Return")
    user.wait_for_page(user.review)
    assert board.suggestions[0].tag == user.review.title.text() != "red"


def test_a_keyword_just_typed_is_the_one_reviewed(user):
    user.select(*(f"blue-0{n}.jpg" for n in range(5)))
    user.press("T")
    user.type("Sea")
    user.press("Return")
    user.wait_for_keyword("Sea")
    user.press("R")
    user.wait_for_page(user.review)
    assert user.review.title.text() == "Sea"
    assert all(name.startswith("blue") for name in user.names(user.review.board)[:3])


def test_one_decision_covers_a_burst(taught, launch, folder):
    for frame in range(3):
        exif, taken = Image.Exif(), datetime(2024, 6, 1) + timedelta(seconds=frame)
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        ImageEnhance.Brightness(picture("red", 7)).enhance(1 + frame / 100).save(
            folder / f"burst-{frame}.jpg", exif=exif
        )
    taught.index(folder)
    user = launch()
    board = start_review(user, "red")
    (position,) = [at for at, name in enumerate(user.names(board)) if name.startswith("burst")]
    assert len(board.suggestions[position].burst) == 2
    user.press(*["U", "Right"] * board.places.count)
    user.click_tile(board, position)
    assert user.review.commit_button.text().startswith("Accept 3 ")
    commit(user, user.review)
    assert {f"burst-{frame}.jpg" for frame in range(3)} <= user.having("red")


def test_the_audit_removes_what_is_clicked_out_and_keeps_the_rest(taught, launch, photos):
    for colour, paths in photos.items():
        taught.add_tag(colour, paths)
    taught.add_tag("red", [photos["blue"][0], photos["green"][0]])
    taught.train(full=True)
    user = launch()
    user.wait_for_photos(36)
    user.press("A")
    audit = user.stage.audit
    user.wait_for_page(audit)
    listed = [(each.photo.path.name, each.tag) for each in audit.board.suggestions]
    assert ("green-00.jpg", "red") in listed[: audit.board.places.count]
    user.click_tile(audit.board, listed.index(("blue-00.jpg", "red")))
    user.press("Return")
    user.wait(lambda: "blue-00.jpg" not in user.having("red"))
    assert "green-00.jpg" in user.having("red")
    assert ("green-00.jpg", "red") not in [(each.photo.path.name, each.tag) for each in taught.doubtful()]


def test_the_report_card_leads_to_review(user, library, photos):
    for colour, paths in photos.items():
        library.add_tag(colour, paths[:10])
    user.click_button("Report card")
    report = user.stage.report
    user.wait(report.table.isVisible)
    assert {(score.tag, score.examples) for score in report.table.items} == {(tag, 10) for tag in photos}
    assert report.chart.curve
    assert "were right" in report.summary.text()
    user.press("Down", "Return")
    user.wait_for_page(user.review)
    assert user.review.title.text() == report.table.chosen()[0].tag
