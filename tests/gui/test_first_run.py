from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QProgressBar

from phototagger import Cancelled, Progress
from phototagger.gui.session.workers import Lane
from phototagger.library.plugins import Plugins
from tests.helpers import make_photo, make_sidecar


def drop(widget, data, at):
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QDragEnterEvent(at.toPointF(), *how))
    QApplication.sendEvent(widget, QDropEvent(at.toPointF(), *how))


def test_from_an_empty_library_to_an_accepted_suggestion(launch, folder, photos):
    for colour, paths in photos.items():
        for path in paths[:6]:
            make_sidecar(path, [colour])
    user = launch()
    user.click_button("Choose a folder")
    user.pick_path(folder)
    user.wait_for_photos(36)
    user.select("blue-09.jpg")
    user.wait(lambda: user.suggested()[:1] == ["blue"])
    assert "blue-09.jpg" not in user.having("blue")
    user.press("Alt+1")
    user.wait(lambda: "blue-09.jpg" in user.having("blue"))
    user.wait(lambda: user.status.unwritten.text() == "1 unwritten")
    user.wait(lambda: user.status.learnt.text().startswith("Learnt"))


def test_a_dropped_folder_without_keywords_gets_advice_and_the_starter_vocabulary(launch, folder, library):
    make_photo(folder / "only.jpg")
    user = launch()
    user.wait(user.window.welcome.isVisible)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder)])
    drop(user.window, data, QPoint(600, 300))
    user.wait_for_photos(1)
    user.wait(lambda: "Lightroom" in user.workspace.advice.text.text())
    user.click_button("Use the starter vocabulary")
    user.wait(lambda: library.settings.starter_vocabulary)
    user.wait(lambda: user.workspace.advice.button.text().startswith("Download ("))


def test_every_page_of_an_empty_folder_says_what_to_do(launch, folder):
    user = launch()
    user.wait(user.window.welcome.isVisible)
    user.window.upkeep.add_folder(folder)
    user.wait(lambda: user.stage.photos.empty.title.text() == "No photos were found")
    user.wait(user.workspace.isVisible)
    user.press("E", "F", "Z", "T", "Ctrl+A", "Alt+1")
    for key, page, title in [
        ("R", user.review, "Nothing to review yet"),
        ("A", user.stage.audit, "No keywords in doubt"),
        ("Shift+A", user.stage.report, "There is no report card yet"),
    ]:
        user.press(key)
        user.wait(lambda page=page, title=title: page.empty.isVisible() and page.empty.title.text() == title)
        assert page.empty.advice.text()


def test_a_photo_that_arrives_in_a_watched_folder_appears(user, folder):
    user.select("green-03.jpg")
    make_photo(folder / "aaa.jpg")
    user.wait_for_photos(37)
    assert user.selected() == {"green-03.jpg"}


def test_the_model_download_shows_its_size_and_progress_and_can_be_cancelled(launch, monkeypatch):
    def download(plugins, source, progress, cancel):
        progress(Progress("Getting the model", 400, 1000))
        cancel.wait()
        raise Cancelled

    monkeypatch.setattr(Plugins, "download_model", download)
    user = launch()
    user.click_button("Download (")
    user.wait(lambda: user.status.stage.text() == "Getting the model")
    user.wait(lambda: user.window.welcome.findChild(QProgressBar).value() == 40)
    user.click_button("Cancel")
    user.wait(lambda: not user.session.jobs.on(Lane.CHORE))
    assert not user.window.welcome.findChild(QProgressBar).isVisible()
