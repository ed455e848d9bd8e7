"""On Linux, Qt aborts the process if a system library or the display is missing. This looks first."""

import ctypes
import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from phototagger import Unavailable

QT_PACKAGES = "libglib2.0-0 libgl1 libegl1 libxkbcommon0 libdbus-1-3 libfontconfig1"
X11_PACKAGES = "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
WAYLAND_PACKAGES = "libwayland-client0 libwayland-cursor0"
NO_DISPLAY = (
    "Start it from a desktop session, or connect with `ssh -X`. "
    "The command line needs no display: see `phototagger --help`."
)


def check() -> None:
    """Of X11 and Wayland, it leaves Qt only those that will work."""
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise _missing(error, f"{QT_PACKAGES} {X11_PACKAGES}") from error
    checks: dict[str, Callable[[], None]] = {"wayland": _check_wayland, "xcb": _check_x11}
    asked = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    failures = []
    for platform in asked.split(";"):
        try:
            if probe := checks.get(platform.partition(":")[0]):
                probe()
        except Unavailable as error:
            failures.append(error)
        else:
            if failures:
                os.environ["QT_QPA_PLATFORM"] = platform
            return
    raise failures[-1 if os.environ.get("DISPLAY") else 0]


def _check_x11() -> None:
    if not (display := os.environ.get("DISPLAY")):
        raise Unavailable(f"The window needs a display, and there is none. {NO_DISPLAY}")
    _load_plugin("libqxcb.so", X11_PACKAGES)
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    if failed:
        raise Unavailable(f"The display “{display}” can't be reached. {NO_DISPLAY}")


def _check_wayland() -> None:
    _load_plugin("libqwayland*.so", WAYLAND_PACKAGES)
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    if not (connection := wayland.wl_display_connect(None)):
        raise Unavailable(f"The Wayland display can't be reached. {NO_DISPLAY}")
    wayland.wl_display_disconnect(ctypes.c_void_p(connection))


def _load_plugin(pattern: str, packages: str) -> None:
    from PySide6.QtCore import QLibraryInfo

    try:
        for plugin in Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms").glob(
            pattern
        ):
            ctypes.CDLL(str(plugin))
    except OSError as error:
        raise _missing(error, packages) from error


def _missing(error: Exception, packages: str) -> Unavailable:
    return Unavailable(
        f"The window needs a system library that is missing ({error}). "
        f"On Debian or Ubuntu, run: sudo apt install {packages}"
    )
