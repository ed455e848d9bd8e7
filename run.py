"""Sets phototagger up in .venv, once, and runs it.

python3 run.py [ARGUMENTS]    the app; the arguments are those of `phototagger`
python3 run.py test [OPTIONS] the tests; the options are pytest's
"""

import ctypes.util
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt's wheels expect of Linux: each library, and Debian's package for it.
QT_LIBRARIES = {
    "glib-2.0": "libglib2.0-0",
    "GL": "libgl1",
    "EGL": "libegl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "xkbcommon": "libxkbcommon0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-shape": "libxcb-shape0",
}


def call(*command: object) -> None:
    print("+", *command, file=sys.stderr, flush=True)
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)


def install_system_packages() -> None:
    """Only where apt is, and only what is missing. Elsewhere the app names what it lacks."""
    if not (sys.platform == "linux" and shutil.which("apt-get")):
        return
    missing = [package for name, package in QT_LIBRARIES.items() if not ctypes.util.find_library(name)]
    if not importlib.util.find_spec("ensurepip"):
        missing.append("python3-venv")
    if missing:
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        try:
            call(*apt, "update")
            call(*apt, "install", "--yes", "--no-install-recommends", *missing)
        except (OSError, subprocess.CalledProcessError):
            print("Ask an administrator to run: apt-get install", *missing, file=sys.stderr)


def set_up(testing: bool) -> None:
    """Again only when the requirements or this folder's path have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    done = VENV / ("set-up-for-tests" if testing else "set-up")
    if done.exists() and done.read_text() == wanted:
        return
    install_system_packages()
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    call(PYTHON, "-m", "pip", "install", "--editable", f"{ROOT}[test]" if testing else ROOT)
    done.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can say so
        sys.exit("phototagger needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        set_up(testing)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed, for the reason above. Run the same command to try again.")
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *(["pytest", *arguments[1:]] if testing else ["phototagger", *arguments])]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
