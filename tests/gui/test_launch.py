import configparser
import os
import shlex
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from phototagger import Library, NewerLibrary, Unavailable
from phototagger.gui import desktop, launch, preflight
from phototagger.gui.dialogs.opening import open_or_explain

linux = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's troubles")

CLOSES_WHEN_FILLED = """
import sys
from pathlib import Path
from phototagger import Library
from phototagger.gui import desktop, launch
assert "PySide6" not in sys.modules
from phototagger.gui.tiles.grid import Grid
from PySide6.QtCore import QTimer

paint = Grid.paintEvent
def paint_and_close(grid, event):
    paint(grid, event)
    if grid.is_filled():
        QTimer.singleShot(0, grid.window().close)
Grid.paintEvent = paint_and_close
sys.exit(launch.run(Library.open, Path(sys.argv[1])))
"""


def test_the_program_opens_a_folder_and_ends_cleanly(folder, photos):
    done = subprocess.run(
        [sys.executable, "-c", CLOSES_WHEN_FILLED, folder], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    with Library.open() as library:
        assert len(library.photos())


@pytest.fixture
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@linux
def test_no_display_is_a_message(no_display):
    with pytest.raises(Unavailable, match="needs a display"):
        launch.run(Library.open, None)


@linux
def test_a_display_that_cannot_be_reached_is_a_message(no_display, monkeypatch):
    monkeypatch.setattr(preflight, "_load_plugin", lambda *_: None)
    monkeypatch.setenv("DISPLAY", "malformed")  # refused before any connection is tried
    with pytest.raises(Unavailable, match="“malformed” can't be reached"):
        launch.run(Library.open, None)


@linux
@pytest.mark.parametrize(
    ("step", "error", "package"),
    [("import_module", ImportError, "libegl1"), ("ctypes.CDLL", OSError, "libxcb-cursor0")],
)
def test_a_missing_system_library_names_the_cure(no_display, monkeypatch, step, error, package):
    def missing(_):
        raise error("libsome.so.0: cannot open shared object file")

    monkeypatch.setenv("DISPLAY", "malformed")
    monkeypatch.setattr(f"phototagger.gui.preflight.{step}", missing)
    with pytest.raises(Unavailable, match=rf"libsome\.so\.0.*apt install.*{package}"):
        launch.run(Library.open, None)


def answer(text, seen):
    def click():
        box = QApplication.activeModalWidget()
        seen.append(box.text())
        next(each for each in box.buttons() if each.text().startswith(text)).click()

    QTimer.singleShot(0, click)


def test_a_damaged_library_is_restored_on_request(themed, tmp_path):
    with Library.open(tmp_path) as library:
        library.keywords.create("kept")
        library.back_up()
    (tmp_path / "catalog.db").write_bytes(damage := os.urandom(8192))
    answer("Quit", seen := [])
    assert open_or_explain(lambda: Library.open(tmp_path)) is None
    assert (tmp_path / "catalog.db").read_bytes() == damage
    answer("Restore", seen)
    with open_or_explain(lambda: Library.open(tmp_path)) as restored:
        assert [each.path for each in restored.keywords] == ["kept"]


def test_a_newer_library_is_explained(themed):
    def too_new():
        raise NewerLibrary("Upgrade phototagger.")

    answer("Quit", seen := [])
    assert open_or_explain(too_new) is None
    assert "Upgrade phototagger." in seen[0]


@linux
def test_the_desktop_entry_starts_this_installation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", '/my "apps"/100%/python')
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(desktop.install_entry())
    command = entry["Desktop Entry"]["Exec"].replace("\\\\", "\\").replace("%%", "%")
    assert shlex.split(command) == [sys.executable, "-m", "phototagger", "%f"]
    assert (tmp_path / "icons/hicolor/scalable/apps" / f"{entry['Desktop Entry']['Icon']}.svg").is_file()
