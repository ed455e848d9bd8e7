import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from phototagger.gui import theme
from phototagger.gui.session import session, upkeep
from phototagger.gui.window import Window
from tests.gui.user import User


@pytest.fixture(scope="session")
def themed(qapp):
    theme.apply(qapp)
    return qapp


@pytest.fixture
def launch(qtbot, themed, monkeypatch, library):
    """Opens a window. The test fails if it leaks a thread or a widget, or leaves an error on show."""
    monkeypatch.setattr(upkeep, "TRAIN_AFTER", 0.05)
    monkeypatch.setattr(session, "POLL_MS", 50)
    threads, windows = set(threading.enumerate()), []

    def launch(opened=library):
        windows.append(window := Window(opened))
        window.resize(1280, 720)
        window.show()
        return User(qtbot, window, opened)

    gc.disable()  # as the program does: the collector mustn't destroy a widget on a worker
    yield launch
    errors = [window.errors.text.text() for window in windows if not window.errors.isHidden()]
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
    assert not errors
    assert not [
        each.name for each in set(threading.enumerate()) - threads if each.name.startswith("phototagger")
    ]
    assert not QApplication.topLevelWidgets()


@pytest.fixture
def user(launch, taught):
    """At a window on 36 photos, of which the first six of each colour carry its name."""
    user = launch()
    user.wait_for_photos(36)
    user.wait_for_keyword("red")
    return user
