"""Running the window as a program."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from phototagger import Library
from phototagger.gui import theme
from phototagger.gui.dialogs.opening import open_or_explain
from phototagger.gui.window import Window

SWITCH_SECONDS = 0.0005  # that the GUI thread waits for each busy worker, many times a frame
COLLECT_MS = 200


def create() -> QApplication:
    application = QApplication(["phototagger"])
    application.setApplicationName("phototagger")
    application.setDesktopFileName("phototagger")
    theme.apply(application)
    sys.setswitchinterval(SWITCH_SECONDS)
    _collect_on_this_thread(application)
    return application


def run(open_library: Callable[[], Library], folder: Path | None) -> int:
    application = create()
    if (library := open_or_explain(open_library)) is None:
        return 1
    try:
        window = Window(library)
        sys.excepthook = lambda _, error, __: window.errors.tell_error(error)
        for request in (signal.SIGINT, signal.SIGTERM):
            signal.signal(request, lambda *_: QTimer.singleShot(0, application.quit))
        window.show()
        if folder:
            window.upkeep.add_folder(folder)
        return application.exec()
    finally:
        sys.excepthook = sys.__excepthook__
        library.close(wait=False)


def _collect_on_this_thread(application: QApplication) -> None:
    """Left to itself, the collector may destroy a widget on a worker, or stop everything in mid-scroll."""

    def collect_all(state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            gc.collect()

    gc.disable()
    gc.freeze()
    timer = QTimer(application, interval=COLLECT_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
    application.applicationStateChanged.connect(collect_all)
