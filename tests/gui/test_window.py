import sys
import threading

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from phototagger import Library
from phototagger.gui.session.workers import Lane
from tests.helpers import make_photo

MANIFEST = """api = 1
[[provides]]
kind = "suggester"
name = "moody"
factory = "moody_plugin:Moody"
description = "Fails"
"""
MOODY = """
from dataclasses import dataclass
from phototagger.plugin_api import Suggester

@dataclass
class Moody(Suggester):
    temper: int = 3
    def fit(self, snapshot, tick=None, previous=None):
        raise RuntimeError(f"<i>not today</i> {self.temper}")
    def restore(self, arrays):
        raise RuntimeError
"""


@pytest.fixture
def moody(home, monkeypatch):
    (plugin := home / "plugins" / "moody_plugin").mkdir(parents=True)
    (plugin / "plugin.toml").write_text(MANIFEST)
    (plugin / "__init__.py").write_text(MOODY)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("moody_plugin", None)


def test_a_failing_plugin_is_reported_and_the_window_works_on(moody, user, library):
    user.press("Ctrl+,")
    dialog = user.dialog()
    user.wait(lambda: dialog.learning)
    dialog.learning.choosers["suggester"].setCurrentText("moody")
    temper = dialog.learning.forms["moody"].editors["temper"]
    temper.setText("hot")
    user.click_button("Save")
    assert "takes a whole number" in dialog.error.text()
    temper.setText("7")
    user.click_button("Save")
    user.wait(lambda: "<i>not today</i> 7" in user.window.errors.text.text())
    user.wait(lambda: user.status.problems.text() == "1 problem")
    user.select("red-09.jpg")
    user.press("T")
    user.type("still here")
    user.press("Return")
    user.wait(lambda: user.having("still here"))

    user.press("Ctrl+,")
    dialog = user.dialog()
    user.wait(lambda: "not today" in dialog.failures.text())
    dialog.learning.choosers["suggester"].setCurrentText("pmf-svn")
    user.click_button("Save")
    user.wait(lambda: "red" in user.suggested())
    user.window.errors.hide()


def test_an_unexpected_error_is_shown_and_logged(user, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(Library, "similar", lambda *_, **__: 1 / 0)
        user.select("red-00.jpg")
        user.press("F")
        user.wait(lambda: "ZeroDivisionError" in user.window.errors.text.text())
    assert "ZeroDivisionError" in caplog.text
    user.window.errors.hide()
    user.press("Esc")
    user.wait_for_photos(36)


def paused_in_a_scan(user, tmp_path):
    for number in range(30):
        make_photo(tmp_path / "more" / f"{number}.jpg")
    user.window.upkeep.add_folder(tmp_path / "more")
    user.session.jobs.pause(True)
    user.wait(lambda: user.status.stage.text().endswith("paused"))


def test_a_paused_scan_waits_and_resumes(user, tmp_path):
    paused_in_a_scan(user, tmp_path)
    assert user.library.status().photos == 36
    user.click(user.status.pause)
    user.wait_for_photos(66)


def test_a_cancelled_scan_stops(user, tmp_path):
    paused_in_a_scan(user, tmp_path)
    (job, *_) = user.session.jobs.on(Lane.SCAN)
    user.click(user.status.cancel)
    user.wait(lambda: job not in user.session.jobs.active)
    assert user.library.status().photos == 36


def test_closing_while_busy_loses_no_edit_and_the_scan_goes_on_next_time(user, launch, tmp_path):
    paused_in_a_scan(user, tmp_path)
    held_up = threading.Event()
    user.session.workers.submit(Lane.EDIT, lambda _: held_up.wait(), cancel=held_up)
    user.select("red-09.jpg")
    user.press("T")
    user.type("last word")
    user.press("Return")
    assert not user.having("last word")
    user.window.close()
    assert user.having("last word") == {"red-09.jpg"}
    launch().wait_for_photos(66)


def test_no_library_call_is_made_on_the_gui_thread(user, monkeypatch):
    database, threads = user.library._parts.database, set()
    for name in ("read", "write"):
        real = getattr(database, name)
        monkeypatch.setattr(
            database, name, lambda real=real, **how: threads.add(threading.current_thread()) or real(**how)
        )
    user.press("Right", "Shift+Right", "F")
    user.wait_for_photos(34)
    user.press("Ctrl+A")
    user.wait(user.suggested)
    user.press("Alt+1", "R")
    user.wait_for_page(user.review)
    user.press("Return")
    user.wait(lambda: user.status.message.text().startswith("Review"))
    assert threads
    assert threading.main_thread() not in threads


def test_the_view_and_layout_are_remembered(user, launch):
    user.click_row(user.sidebar.places, "Without keywords")
    user.choose_in_bar("View", "Sort", "Descending")
    user.press("+", "+")
    user.click(user.sidebar.sections[1].header)
    user.wait_for_photos(18)
    names = user.names(user.grid)
    user.window.close()
    again = launch()
    again.wait_for_photos(18)
    assert again.names(again.grid) == names
    assert again.grid.tile_size == user.grid.tile_size != 160
    assert not again.sidebar.keywords.isVisible()


def test_a_damaged_layout_file_is_ignored(taught, launch):
    (taught.directory / "window.ini").write_text(
        '[General]\npage=nowhere\nfilter="[1]"\ntile_size=0\ngeometry=zz\n'
    )
    launch().wait_for_photos(36)


def test_every_control_has_a_name_and_the_window_fits_a_small_screen(user):
    user.press("Ctrl+,")
    user.wait(lambda: user.dialog().learning)
    for control in user.window.findChildren(QWidget):
        is_control = isinstance(
            control, QAbstractButton | QAbstractScrollArea | QAbstractSlider | QComboBox | QLineEdit
        )
        is_qts_own = isinstance(
            control, QScrollBar | QHeaderView
        ) or control.metaObject().className().startswith(("QComboBoxList", "QTableCorner", "QLineEditIcon"))
        if (
            is_control
            and not is_qts_own
            and (control.isVisible() or not isinstance(control, QAbstractButton))
            and not control.objectName()
        ):
            assert control.accessibleName() or (isinstance(control, QAbstractButton) and control.text()), (
                control
            )
    least = user.window.minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 680


def test_the_list_of_keys(user):
    user.press("?")
    assert user.dialog().windowTitle() == "Keys"
