"""Makes docs/window.png from the sample photos: python docs/make_screenshot.py"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from phototagger import Library, make_sample
from phototagger.gui import application
from phototagger.gui.window import Window

SIZE = 1280, 760
SELECTED = slice(12, 15)  # the last of the coffee and the first of the astronaut
PATIENCE = 60  # seconds


def wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The window never came to the state that the picture should show.")
        QTest.qWait(20)


def photograph(library: Library, file: Path) -> None:
    window = Window(library)
    try:
        window.resize(*SIZE)
        window.state.narrow(flag="untagged")
        window.state.resize_tiles(130)
        window.show()
        grid, sidebar = window.workspace.stage.photos.grid, window.workspace.sidebar
        suggestions = window.workspace.inspector.suggestions
        wait(lambda: grid.is_filled() and sidebar.queue.rows and sidebar.keywords.tree.rows)
        grid.move_to(SELECTED.start)
        grid.move_to(SELECTED.stop, Qt.KeyboardModifier.ShiftModifier)
        sidebar.keywords.tree.expandAll()
        wait(lambda: grid.is_filled() and suggestions.rows[0].isVisible() and not window.session.jobs.active)
        QTest.qWait(500)  # for the status bar
        window.grab().save(str(file))
    finally:
        window.close()


if __name__ == "__main__":
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.25")
    program = application.create()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library.open(Path(scratch, "library"), features=["classic"]) as sample,
    ):
        sample.index(make_sample(Path(scratch, "Sample photos")))
        sample.train()
        photograph(sample, Path(__file__).with_name("window.png"))
