import errno
import os
import queue

import pytest

from phototagger import Library
from phototagger.indexing import write_back
from tests.helpers import make_photo, make_sidecar, picture, sidecar_of, tags_by_name
from tests.media import samples


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def photo(library, folder):
    path = make_photo(folder / "a.jpg", embedded=["inside"])
    make_sidecar(path, ["inside", "beside"])
    library.index(folder)
    return path


def test_a_dry_run_lists_what_a_write_does(library, photo, folder):
    library.add_tag("new", photo)
    library.remove_tag("beside", photo)
    before = contents(folder)
    (edit,) = library.write_keywords(dry_run=True).edits
    assert (edit.path, edit.added, edit.removed) == (sidecar_of(photo), ("new",), ("beside",))
    assert (contents(folder), library.status().unwritten) == (before, 1)
    assert library.write_keywords().edits == [edit]
    assert (photo.read_bytes(), library.status().unwritten) == (before["a.jpg"], 0)
    assert library.write_keywords().edits == []


def test_an_outside_edit_just_before_the_write_is_merged(library, photo, tags_in_files):
    library.add_tag("mine", photo)
    make_sidecar(photo, ["inside", "theirs"])
    library.write_keywords()
    assert tags_in_files() == tags_by_name(library) == {"a.jpg": {"inside", "mine", "theirs"}}


def test_an_outside_removal_beats_an_unchanged_copy_and_can_be_restored(library, photo):
    make_sidecar(photo, ["beside"])
    assert library.index().removals == 1
    assert library.photo(photo).tags == ("beside",)
    assert [removal.tag for removal in library.removals()] == ["inside"]
    library.restore_removals()
    assert (library.photo(photo).tags, library.removals()) == (("beside", "inside"), [])


@pytest.mark.parametrize("spoil", [os.unlink, lambda f: f.write_bytes(b""), lambda f: f.write_text("<half")])
def test_a_lost_sidecar_removes_nothing(library, photo, spoil):
    spoil(sidecar_of(photo))
    library.index()
    assert (library.photo(photo).tags, library.status().unwritten) == (("beside", "inside"), 1)


def test_a_sidecar_that_comes_back_does_not_undo_a_removal(library, photo, tmp_path):
    sidecar_of(photo).rename(tmp_path / "away")
    library.index()
    library.remove_tag("beside", photo)
    (tmp_path / "away").rename(sidecar_of(photo))
    library.index()
    assert (library.photo(photo).tags, library.status().unwritten) == (("inside",), 1)


def test_a_removed_embedded_keyword_stays_removed_until_added_again(library, photo, tags_in_files):
    sidecar_of(photo).unlink()
    library.remove_tag("inside", photo)
    library.write_keywords()
    assert tags_in_files() == {"a.jpg": {"beside"}}
    library.undo()
    library.write_keywords()
    assert tags_in_files() == {"a.jpg": {"beside", "inside"}}


def test_embedding_catches_up_on_what_went_to_sidecars(library, photo, tags_in_files):
    library.add_tag("new", photo)
    library.write_keywords()
    assert [edit.path for edit in library.write_keywords(embed=True).edits] == [photo]
    sidecar_of(photo).unlink()
    assert tags_in_files() == {"a.jpg": {"inside", "beside", "new"}}


def test_what_cant_be_embedded_goes_to_a_sidecar_and_the_report_says_so(library, folder, tags_in_files):
    picture().save(tiff := folder / "big.tif", big_tiff=True)
    library.index(folder)
    library.add_tag("sky", tiff)
    assert [note.path for note in library.write_keywords(embed=True).not_embedded] == [tiff]
    assert tags_in_files() == {"big.tif": {"sky"}}


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("auto", {"pair.xmp", "pair.png.xmp", "lone.jpg.xmp"}),
        ("short", {"pair.xmp", "pair.png.xmp", "lone.xmp"}),
        ("long", {"pair.NEF.xmp", "pair.png.xmp", "lone.jpg.xmp"}),
    ],
)
def test_new_sidecars_are_named_by_the_setting(library, folder, style, expected):
    for name in ("pair.jpg", "pair.png", "lone.jpg"):
        make_photo(folder / name)
    (folder / "pair.NEF").write_bytes(samples.dng())
    library.index(folder)
    library.configure(sidecar_style=style)
    library.add_tag("sky", library.photos())
    assert {edit.path.name for edit in library.write_keywords().edits} == expected


def test_a_broken_sidecar_keeps_its_photo_pending_though_another_was_written(library, photo):
    (broken := photo.with_suffix(".xmp")).write_text("<half")
    library.add_tag("new", photo)
    assert [problem.path for problem in library.write_keywords().problems] == [broken]
    assert (broken.read_text(), library.status().unwritten) == ("<half", 1)
    broken.unlink()
    library.write_keywords()
    assert (library.status().unwritten, library.problems()) == (0, [])


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_is_listed_and_stays_pending(library, photo, folder, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    library.add_tag("new", photo)
    before = contents(folder)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        library.write_keywords()
    assert os.strerror(code) in library.problems()[0].reason
    assert (contents(folder), library.status().unwritten) == (before, 1)
    assert not library.write_keywords().problems


def test_an_offline_photo_stays_pending_and_leaves_no_sidecar(library, photo, folder):
    library.add_tag("new", photo)
    for file in list(folder.iterdir()):
        file.unlink()
    assert "offline" in library.write_keywords().problems[0].reason
    assert (contents(folder), library.status().unwritten) == ({}, 1)


def test_our_own_write_is_never_taken_for_an_outside_edit(library, photo, monkeypatch, tags_in_files):
    write = write_back.write_sidecar

    def write_and_die(*arguments, **options):
        write(*arguments, **options)
        raise KeyboardInterrupt

    library.add_tag("new", photo)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(write_back, "write_sidecar", write_and_die)
        library.write_keywords()
    library.undo()
    library.index()
    library.write_keywords()
    assert tags_in_files() == tags_by_name(library) == {"a.jpg": {"inside", "beside"}}


def test_automatic_writing_is_done_by_the_time_the_library_closes(library, photo, tags_in_files):
    with Library.open(library.directory) as other:
        other.configure(auto_write=True)
        other.add_tag("new", photo)
    assert "new" in tags_in_files()["a.jpg"]


def test_the_watcher_names_changed_folders(library, photo, folder):
    (folder / "sub").mkdir()
    named = queue.Queue()
    watcher = library.watch(named.put, settle=0.05)
    try:
        assert named.get(timeout=30) == [folder]
        make_photo(folder / "sub/b.jpg")
        assert (changed := named.get(timeout=30)) == [folder / "sub"]
    finally:
        watcher.stop()
    assert library.rescan(changed).added == 1


def test_a_rescan_keeps_out_of_hidden_and_foreign_folders(library, photo, folder, tmp_path):
    others = [make_photo(folder / ".cache/x/b.jpg").parent, make_photo(tmp_path / "foreign/c.jpg").parent]
    report = library.rescan([*others, folder / "deleted"])
    assert (report.added, report.problems) == (0, [])
