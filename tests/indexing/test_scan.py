import os
import shutil
import subprocess
import sys
import threading

import pytest

from phototagger import Cancelled, NotFound, UnreadableFile
from phototagger.indexing import scan
from phototagger.media.photo_file import PhotoFile
from phototagger_plugins.classic.extractor import Classic
from tests.helpers import make_photo, make_sidecar, picture, sidecar_of, tags_by_name


@pytest.fixture
def work(monkeypatch):
    """How many pictures were decoded and had their features extracted."""
    done = {"decoded": [], "extracted": []}
    preview, extract = PhotoFile.preview, Classic.extract
    monkeypatch.setattr(PhotoFile, "preview", lambda self: done["decoded"].append(1) or preview(self))
    monkeypatch.setattr(
        Classic, "extract", lambda self, ims: done["extracted"].extend(ims) or extract(self, ims)
    )

    def since_last_asked():
        counts = tuple(map(len, done.values()))
        for each in done.values():
            each.clear()
        return counts

    return since_last_asked


def test_details_and_keywords_are_read(library, folder):
    path = make_photo(
        folder / "a/b/c.JPG", taken="2024-06-01T12:00:00", camera="Z 8", embedded=["Birds|Tern"]
    )
    make_sidecar(path, ["Sky"], rating=4)
    library.index(folder)
    (photo,) = library.photos()
    assert (photo.path, photo.width, photo.height, photo.rating, photo.camera) == (path, 96, 64, 4, "Z 8")
    assert (photo.taken.hour, photo.tags, photo.online) == (12, ("Birds|Tern", "Sky"), True)
    assert library.status().unwritten == 0


def test_nothing_is_done_twice(library, folder, photos, work, tmp_path):
    library.index(folder)
    assert work() == (36, 36)
    revision = library.revision
    assert library.index().changed == 0
    assert library.revision == revision

    photos["red"][0].rename(folder / "renamed.jpg")
    make_sidecar(photos["red"][1], ["new"])
    assert (library.index().moved, work()) == (1, (0, 0))

    shutil.copytree(folder, tmp_path / "new drive", copy_function=shutil.copy)
    shutil.rmtree(folder)
    assert (library.index(tmp_path / "new drive").moved, work()) == (36, (0, 0))

    make_photo(tmp_path / "new drive/red-02.jpg", embedded=["only the metadata changed"])
    assert (library.index().problems, work()) == ([], (1, 0))
    assert [each.path.name for each in library.folders] == ["new drive"]


def test_a_cancelled_scan_resumes_where_it_stopped(library, folder, photos, monkeypatch):
    monkeypatch.setattr(scan, "BATCH_PHOTOS", 10)
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        library.index(folder, lambda now: now.stage == "Reading photos" and cancel.set(), cancel)
    kept = len(library.photos())
    assert 0 < kept < 36
    assert library.index().added == 36 - kept
    assert len(library.similar(photos["red"][0], top=100)) == 35


def test_junk_is_skipped_and_bad_files_are_listed_until_mended(library, folder):
    good = make_photo(folder / os.fsdecode(b"caf\xe9.jpg"))
    for junk in ("@eaDir/x.jpg", ".hidden/x.jpg", "._x.jpg", "Previews.lrdata/x.jpg", "$RECYCLE.BIN/x.jpg"):
        make_photo(folder / junk)
    (folder / "loop").symlink_to(folder)
    (folder / "dangling.jpg").symlink_to("nowhere")
    (folder / "empty.jpg").touch()
    (folder / "cut.jpg").write_bytes(good.read_bytes()[:700])
    sidecar_of(good).write_text("<half")
    bad = {"dangling.jpg", "empty.jpg", "cut.jpg", sidecar_of(good).name}

    for report in (library.index(folder), library.index()):
        assert {problem.path.name for problem in report.problems} == bad
    assert {problem.path.name for problem in library.problems()} == bad
    assert {photo.path.name: bool(photo.pixels) for photo in library.photos()} == {
        good.name: True,
        "cut.jpg": False,
    }
    with pytest.raises(UnreadableFile):
        library.thumbnail(folder / "cut.jpg")

    for name in bad:
        (folder / name).unlink()
    library.index()
    assert library.problems() == []


def test_a_link_to_an_outside_folder_is_followed_once(library, folder, tmp_path):
    make_photo(tmp_path / "outside/a.jpg")
    for name in "xy":
        (folder / name).symlink_to(tmp_path / "outside")
    (tmp_path / "outside/back").symlink_to(folder)
    assert library.index(folder).added == 1


def test_a_file_that_changes_while_it_is_read_waits_for_the_next_scan(library, folder, monkeypatch):
    path, preview = make_photo(folder / "a.jpg"), PhotoFile.preview
    with monkeypatch.context() as patch:
        patch.setattr(PhotoFile, "preview", lambda self: (preview(self), make_photo(path, size=(50, 40)))[0])
        assert "changed while" in library.index(folder).problems[0].reason
    assert not library.index().problems
    assert library.photo(path).width == 50


def test_an_edit_that_keeps_size_and_time_is_seen(library, folder):
    sidecar = make_sidecar(make_photo(folder / "a.jpg"), ["cat"])
    library.index(folder)
    before = sidecar.stat()
    make_sidecar(folder / "a.jpg", ["dog"])
    os.utime(sidecar, ns=(before.st_atime_ns, before.st_mtime_ns))
    library.index()
    assert tags_by_name(library) == {"a.jpg": {"dog"}}


def test_a_lost_drive_leaves_its_photos_browsable(library, folder, photos, tmp_path):
    library.index(folder)
    library.add_tag("sky", photos["blue"])
    folder.rename(tmp_path / "away")
    report = library.index()
    assert (report.offline, [problem.path for problem in report.problems]) == (36, [folder])
    assert len(library.photos("tag:sky offline")) == 12
    assert library.thumbnail(photos["blue"][0]).size == picture().size
    (tmp_path / "away").rename(folder)
    library.index()
    assert (library.status().offline, library.problems()) == (0, [])


def test_nested_folders_hold_each_photo_once(library, folder):
    make_photo(folder / "a/b/x.jpg")
    for top in (folder / "a", folder / "a/b", folder):
        library.index(top)
    assert [(each.photos, each.is_root) for each in library.folders] == [(1, True), (1, False), (1, False)]
    with pytest.raises(NotFound):
        library.index(folder / "typo")


def test_two_processes_can_index_one_folder_at_once(library, folder, photos, tmp_path):
    command = [sys.executable, "-m", "phototagger", "--library", tmp_path / "shared", "index", folder]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert all("36 in the library" in output for output in outputs)


@pytest.mark.parametrize("place", [".hidden/inner", "left out/inner"])
def test_a_folder_added_where_scans_dont_go_stays_online(library, folder, place):
    path = make_photo(folder / place / "a.jpg")
    make_photo(folder / "left out/b.jpg")
    library.index(folder)
    library.folders.remove(folder / "left out")
    library.index(path.parent)
    for top in (None, folder):
        library.index(top)
        assert [(photo.path, photo.online) for photo in library.photos()] == [(path, True)]
