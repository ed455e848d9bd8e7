import errno
import os
import subprocess
import sys

import pytest

from phototagger.errors import UnreadableFile
from phototagger.media.files import open_regular, replace_atomically

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and pipes")


@posix
def test_mode_and_link_are_kept_and_the_time_moves_on(saved, tmp_path):
    target = saved(b"old", "n" * 255)
    target.chmod(0o640)
    os.utime(target, (0, 0))
    (link := tmp_path / "link").symlink_to(target)
    replace_atomically(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o640)
    assert target.stat().st_mtime > 0


def test_read_only_file_is_refused(saved):
    (path := saved(b"old")).chmod(0o444)
    with pytest.raises(PermissionError):
        replace_atomically(path, b"new")
    assert path.read_bytes() == b"old"


def test_full_disk_leaves_the_old_file_and_no_litter(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        replace_atomically(path := saved(b"old"), b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_the_next_write_clears_what_a_killed_one_left(saved):
    path = saved(b"old")
    code = "import os, sys; from phototagger.media.files import replace_atomically as write;"
    code += "write(sys.argv[1], b'half', last_check=lambda: os._exit(0))"
    subprocess.run([sys.executable, "-c", code, path], check=True)
    assert sorted(file.read_bytes() for file in path.parent.iterdir()) == [b"half", b"old"]
    replace_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"new"]


@posix
def test_of_two_writers_at_once_the_overtaken_one_fails(saved):
    path = saved(b"old")
    with pytest.raises(OSError, match="Another process"):
        replace_atomically(path, b"first", last_check=lambda: replace_atomically(path, b"second"))
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"second"]


@posix
def test_a_pipe_is_neither_read_nor_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.jpg")
    with pytest.raises(UnreadableFile):
        open_regular(pipe)
    with pytest.raises(OSError, match="ordinary file"):
        replace_atomically(pipe, b"")
