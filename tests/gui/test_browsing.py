import shutil
from datetime import datetime, timedelta

from PySide6.QtWidgets import QApplication

from tests.gui.user import SHIFT
from tests.helpers import make_photo


def test_selecting_by_mouse_and_keys_goes_in_reading_order(user):
    names, columns = user.names(user.grid), user.grid.places.cell.columns
    user.click_tile(user.grid, 2)
    user.click_tile(user.grid, columns + 1, SHIFT)
    assert user.selected() == set(names[2 : columns + 2])
    user.press("Shift+Down")
    assert user.selected() == set(names[2 : 2 * columns + 2])
    user.press("End")
    assert user.selected() == {names[-1]}
    assert 35 in user.grid.on_screen()
    user.press("Ctrl+A")
    assert len(user.selected()) == 36
    user.press("Ctrl+D")
    assert not user.selected()


def test_find_similar_refine_and_go_back(user, library, photos):
    user.select("red-11.jpg")
    scrolled = user.grid.verticalScrollBar().value()
    user.press("F")
    user.wait_for_photos(35)
    assert user.names(user.grid) == [match.photo.path.name for match in library.similar(photos["red"][11])]
    unwanted = user.names(user.grid)[0]
    user.select(unwanted)
    user.click_button("Not this")
    user.wait_for_photos(34)
    assert unwanted not in user.names(user.grid)
    user.click_button("By look")
    user.wait_for_photos(34)
    user.click_button("Back")
    user.wait_for_photos(36)
    assert user.selected() == {"red-11.jpg"}
    assert user.grid.verticalScrollBar().value() == scrolled > 0


def test_letters_typed_in_the_search_box_search_and_fire_nothing(user):
    user.press("Ctrl+F")
    user.type("green-0")
    user.wait_for_photos(10)
    assert user.stage.photos.isVisible()
    user.type(" rating:many")
    user.wait(lambda: "is not a rating" in user.stage.photos.empty.advice.text())


def test_describing_without_the_model_offers_it(user):
    user.wait(lambda: user.session.learning.value)
    user.press("Ctrl+Shift+F")
    user.type("a red kayak")
    user.press("Return")
    user.wait(lambda: user.stage.photos.empty.button.text().startswith("Download the model ("))


def test_a_saved_search_brings_its_filters_back(user, library):
    user.click_row(user.sidebar.keywords.tree, "red")
    user.wait_for_photos(6)
    user.choose_in_bar("Edit", "Save this search")
    user.type("Warm")
    user.press("Return")
    user.wait_until_closed()
    user.click_row(user.sidebar.places, "All photos")
    user.wait_for_photos(36)
    user.click_row(user.sidebar.places, "Warm")
    user.wait_for_photos(6)
    user.choose(user.open_menu_of(user.sidebar.places, "Warm"), "Delete")
    user.wait(lambda: not list(library.searches))


def test_the_loupe_decodes_the_original_steps_and_zooms(launch, library, folder):
    for name in ("a.jpg", "b.jpg"):
        make_photo(folder / name, size=(1800, 1200))
    library.index(folder)
    user = launch()
    user.wait_for_photos(2)
    loupe = user.stage.loupe
    user.press("Space")
    user.wait(lambda: loupe.shown)
    assert loupe.shown.full.size == (1800, 1200)
    fitted = loupe.grab().toImage()
    user.press("Z")
    zoomed = loupe.grab().toImage()
    user.press("Shift+Right")
    assert fitted != zoomed != loupe.grab().toImage()
    user.press("Right")
    assert user.selected() == {"b.jpg"}
    user.press("G")
    assert user.grid.hasFocus()


def test_an_offline_photo_shows_its_thumbnail_in_the_loupe_and_can_be_forgotten(user, photos):
    photos["blue"][0].unlink()
    user.press("F5")
    user.wait(lambda: user.session.status.value.offline == 1)
    user.select("blue-00.jpg")
    user.press("E")
    user.wait(lambda: user.stage.loupe.shown)
    assert user.stage.loupe.shown.fit
    assert user.stage.loupe.shown.failure.startswith("Offline")
    user.press("Esc")
    user.choose_in_bar("File", "Forget 1 offline photo")
    user.wait_for_photos(35)


def test_shoots_and_duplicates_are_titled_groups(launch, library, folder):
    for number, hours in enumerate([0, 1, 200]):
        make_photo(
            folder / f"{number}.jpg",
            ["red", "green", "blue"][number],
            taken=datetime(2024, 6, 1) + timedelta(hours=hours),
        )
    shutil.copy(folder / "2.jpg", folder / "copy.jpg")
    library.index(folder)
    user = launch()
    user.wait_for_photos(4)
    user.choose_in_bar("View", "Group", "Shoots")
    user.wait(lambda: len(user.grid.tiles.titles) == 2)
    assert user.grid.tiles.titles[0].startswith("1 Jun 2024")
    user.choose_in_bar("View", "Group", "Duplicates")
    user.wait_for_photos(2)
    assert user.grid.tiles.titles == ["2 exact copies"]
    user.press("Ctrl+A", "Del")
    assert user.selected() == {"2.jpg", "copy.jpg"}
    assert len(list(folder.iterdir())) == 4


def test_copying_paths(user, photos):
    user.select("red-00.jpg", "red-01.jpg")
    user.press("Ctrl+Shift+C")
    user.wait(lambda: QApplication.clipboard().text().splitlines() == list(map(str, photos["red"][:2])))


def test_a_moved_folder_is_relocated_removed_and_brought_back(user, folder, library):
    moved = folder.rename(folder.with_name("moved"))
    user.choose(user.open_menu_of(user.sidebar.places, "photos"), "It has moved")
    user.pick_path(moved)
    user.wait(lambda: all(photo.online and photo.path.parent == moved for photo in library.photos()))
    assert len(user.having("red")) == 6
    user.choose(user.open_menu_of(user.sidebar.places, "moved"), "Remove from the library (36 photos)")
    user.wait(user.window.welcome.isVisible)
    user.press("Ctrl+Z")
    user.wait(user.grid.isVisible)
    user.wait_for_photos(36)
