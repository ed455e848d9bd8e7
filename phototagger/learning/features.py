"""One extractor's rows on disk, mapped into memory. Only a cache: a row that fails its checksum is absent."""

import hashlib
import mmap
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from filelock import FileLock

from phototagger.errors import StorageError
from phototagger.plugin_api import Bools, Floats, Ints

_GROWTH = 1024
_SLICE = 8192


class RowStore:
    """Row n belongs to id n, and is stamped with a key for what it was made from, and with a checksum.

    Each version of an extractor has files of its own, so rows of different versions can't meet.
    """

    def __init__(self, folder: Path, name: str, version: str, dimensions: int) -> None:
        edition = hashlib.sha256(f"{name}\n{version}\n{dimensions}".encode()).hexdigest()[:12]
        stem = f"{re.sub(r'[^A-Za-z0-9-]', '_', name)}-{edition}"
        self._rows_path, self._stamps_path = folder / f"{stem}.rows", folder / f"{stem}.stamps"
        self._dimensions = dimensions
        self._lock, self._file_lock = threading.RLock(), FileLock(folder / f"{stem}.lock")
        self._rows: Floats = np.zeros((0, dimensions), np.float32)
        self._stamps: Ints = np.zeros((0, 2), np.int64)
        self._map: mmap.mmap | None = None
        self._seen: object = None
        self.generation = 0
        """Rises whenever `read` finds anything new."""

    def read(self, keys: Ints) -> tuple[Floats, Bools]:
        """A row for each key, and which of them were made from that key. Key 0 has no row."""
        with self._lock:
            if len(self._rows) < len(keys) or self._seen != self._on_disk():
                with self._files() as (rows, stamps):
                    self._load(rows, stamps, len(keys))
            return self._rows[: len(keys)], (self._stamps[: len(keys), 0] == keys) & (keys != 0)

    def write(self, ids: Ints, keys: Ints, rows: Floats) -> None:
        rows = np.ascontiguousarray(rows, np.float32)
        with self._lock, self._files() as (rows_file, stamps_file):
            _put(rows_file, ids, rows)
            _put(stamps_file, ids, np.column_stack([keys, _checksums(keys, rows)]))
            self._seen = None

    def release(self) -> None:
        """Hand the rows read so far back to the system's file cache. They are mapped in again on use."""
        if self._map is not None and hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)

    @contextmanager
    def _files(self) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        """Written through the file, not the map: there a full disk would kill the process."""
        try:
            self._rows_path.parent.mkdir(exist_ok=True)
            with self._file_lock, _open(self._rows_path) as rows, _open(self._stamps_path) as stamps:
                yield rows, stamps
        except OSError as error:
            raise StorageError(
                f"Features can't be saved in {self._rows_path.parent}: {error.strerror}."
            ) from error

    def _load(self, rows_file: BinaryIO, stamps_file: BinaryIO, count: int) -> None:
        size = max(len(self._rows), -(-count // _GROWTH) * _GROWTH)
        rows_were_there = _extend(rows_file, size * self._dimensions * 4) >= self._rows.nbytes
        _extend(stamps_file, size * 16)
        if size > len(self._rows) or not rows_were_there:
            self._map = mmap.mmap(rows_file.fileno(), size * self._dimensions * 4, access=mmap.ACCESS_READ)
            self._rows = np.frombuffer(self._map, np.float32).reshape(size, self._dimensions)
        stamps_file.seek(0)
        stamps = np.fromfile(stamps_file, np.int64, size * 2).reshape(size, 2)

        known = len(self._stamps) if rows_were_there else 0
        unchecked = np.ones(size, bool)
        unchecked[:known] = (stamps[:known] != self._stamps[:known]).any(axis=1)
        for start in range(0, size, _SLICE):
            ids = start + np.flatnonzero(unchecked[start : start + _SLICE])
            rows = self._rows[start : start + _SLICE] if len(ids) == _SLICE else self._rows[ids]
            broken = ids[_checksums(stamps[ids, 0], rows) != stamps[ids, 1]]
            stamps[broken] = 0
            _put(rows_file, broken, np.zeros((len(broken), self._dimensions), np.float32))
            _put(stamps_file, broken, stamps[broken])
            if len(ids) == _SLICE:
                self.release()
        self._stamps, self._seen = stamps, self._on_disk()
        self.generation += 1

    def _on_disk(self) -> object:
        try:
            return self._stamps_path.stat().st_mtime_ns, self._rows_path.stat().st_size
        except OSError:
            return object()


def _checksums(keys: Ints, rows: Floats) -> Ints:
    return np.asarray(keys ^ rows.view(np.uint32).sum(axis=1, dtype=np.uint32).astype(np.int64))


def _open(path: Path) -> BinaryIO:
    return open(path, "r+b" if path.exists() else "w+b")


def _extend(file: BinaryIO, size: int) -> int:
    """Returns the size that it had."""
    if (had := file.seek(0, os.SEEK_END)) < size:
        file.seek(size - 1)
        file.write(b"\0")
        file.flush()
    return had


def _put(file: BinaryIO, ids: Ints, rows: Floats | Ints) -> None:
    """A run of consecutive ids is one write."""
    starts = np.flatnonzero(np.diff(ids, prepend=-2) != 1)
    for start, run in zip(starts, np.split(rows, starts[1:]), strict=False):
        file.seek(int(ids[start]) * run[0].nbytes)
        file.write(run.tobytes())
    file.flush()
