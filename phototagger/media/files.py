"""Reading and replacing whole files, so that a failure at any moment leaves the old or the new one."""

import errno
import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from phototagger.errors import UnreadableFile

Stamp = tuple[int, int]
"""A file's size, and its modification time in nanoseconds."""


def open_regular(path: Path) -> BinaryIO:
    """Open for reading, but not a pipe or device with a photo's name, which would block for ever."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise UnreadableFile("It is not an ordinary file.")
    return open(path, "rb")


def require_unchanged(path: Path, expect: Stamp | None) -> None:
    """`expect` is what the caller last saw, or None if there was no file."""
    try:
        status = os.stat(path)
        found = status.st_size, status.st_mtime_ns
    except FileNotFoundError:
        found = None
    if found != expect:
        raise UnreadableFile("It was changed by another program just now, so nothing was written.")


def replace_atomically(path: Path, data: bytes, *, last_check: Callable[[], None] | None = None) -> None:
    """Create or replace the file, or the one that it links to. `last_check` may raise to call it off."""
    target = Path(os.path.realpath(path))
    old = _writable_status(target)
    # One name for each target, so that the next write clears what a killed one left.
    temporary = target.with_name(f".phototagger-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}")
    temporary.unlink(missing_ok=True)
    ours = None
    try:
        with open(temporary, "xb") as file:
            ours = os.fstat(file.fileno())
            if old:
                _copy_ownership(target, old, temporary)  # first, so a private file is never open to others
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            ours = os.fstat(file.fileno())  # again, as FAT numbers a file only once it has contents
        if last_check:
            last_check()
        if not _is_file(temporary, ours):
            raise OSError(errno.EBUSY, "Another process is writing the same file", str(path))
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            if ours and _is_file(temporary, ours):
                temporary.unlink()
        raise


def _writable_status(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "It is not an ordinary file", str(target))
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(target))
    return status


def _copy_ownership(source: Path, status: os.stat_result, copy: Path) -> None:
    """As far as the system lets us: only root gives files away, and FAT or SMB may have no modes."""
    if sys.platform != "win32":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(copy, owner, group)
    with suppress(OSError):
        shutil.copystat(source, copy)
        os.utime(copy)


def _is_file(path: Path, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(path.stat(), status)
    except FileNotFoundError:
        return False
