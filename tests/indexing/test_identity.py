import shutil

import pytest

from phototagger import BadInput
from tests.helpers import make_photo, make_sidecar, tags_by_name
from tests.media import samples


@pytest.fixture
def named(library, folder):
    """Three photos, each tagged with the name that it started with."""
    for name in "123":
        make_photo(folder / f"{name}.jpg")
    library.index(folder)
    for name in "123":
        library.add_tag(f"was {name}", folder / f"{name}.jpg")
    return library


def make_raw(path):
    path.write_bytes(samples.dng())
    return path


def test_swapped_names(named, folder):
    for old, new in ("10", "21", "02"):
        (folder / f"{old}.jpg").rename(folder / f"{new}.jpg")
    named.index()
    assert tags_by_name(named) == {"1.jpg": {"was 2"}, "2.jpg": {"was 1"}, "3.jpg": {"was 3"}}


def test_renumbering_with_a_new_first_photo(named, folder):
    for number in (3, 2, 1):
        (folder / f"{number}.jpg").rename(folder / f"{number + 1}.jpg")
    make_photo(folder / "1.jpg", "blue")
    named.index()
    assert tags_by_name(named) == {"1.jpg": set(), "2.jpg": {"was 1"}, "3.jpg": {"was 2"}, "4.jpg": {"was 3"}}
    assert named.status().offline == 0


def test_a_rename_together_with_a_metadata_edit(named, folder):
    (folder / "1.jpg").unlink()
    make_photo(folder / "new.jpg", seed="'1.jpg'", embedded=["theirs"])
    named.index()
    assert tags_by_name(named)["new.jpg"] == {"was 1", "theirs"}


def test_an_edit_in_place_keeps_the_photo_and_renews_its_thumbnail(named, folder):
    before = named.photo(folder / "1.jpg")
    make_photo(folder / "1.jpg", "blue", size=(40, 80))
    named.index()
    after = named.photo(folder / "1.jpg")
    assert (after.id, after.tags, named.thumbnail(after).size) == (before.id, before.tags, (40, 80))


def test_a_camera_reusing_a_name_makes_a_new_photo(library, folder):
    path = make_photo(folder / "IMG_0001.jpg", taken="2023-01-01T10:00:00")
    library.index(folder)
    library.add_tag("old", path)
    make_photo(path, "blue", taken="2024-05-05T10:00:00")
    library.index()
    assert [(photo.tags, photo.online) for photo in library.photos()] == [(("old",), False), ((), True)]
    assert library.photo(path).online


def test_identical_copies_that_move_together_keep_their_own_tags(library, folder, tmp_path):
    for place in ("a", "b"):
        make_photo(folder / place / "x.jpg")
    library.index(folder)
    library.add_tag("in b", folder / "b/x.jpg")
    library.index(moved := folder.rename(tmp_path / "moved"))
    assert [library.photo(moved / place / "x.jpg").tags for place in "ab"] == [(), ("in b",)]


def test_a_folder_that_moves_away_and_back(named, folder, tmp_path):
    named.index(folder.rename(tmp_path / "away"))
    (tmp_path / "away").rename(folder)
    named.index()
    assert (len(named.photos()), named.status().offline) == (3, 0)


def test_a_pair_is_one_photo_by_either_name(named, folder):
    raw = make_raw(folder / "1.DNG")
    make_sidecar(raw, ["from the raw"])
    named.index()
    assert len(named.photos()) == 3
    assert named.photo(raw) == named.photo(folder / "1.jpg")
    assert (named.photo(raw).raw, named.photo(raw).tags) == (raw, ("from the raw", "was 1"))


def test_a_pair_that_splits_or_forms_loses_no_tag(named, folder):
    make_raw(folder / "1.dng")
    named.index()
    (folder / "raw").mkdir()
    raw = (folder / "1.dng").rename(folder / "raw/1.dng")
    named.index()
    assert named.photo(raw).tags == named.photo(folder / "1.jpg").tags == ("was 1",)

    named.add_tag("while apart", raw)
    raw.rename(folder / "1.dng")
    named.index()
    assert len(named.photos()) == 3
    assert named.photo(folder / "1.jpg").tags == ("was 1", "while apart")


def test_deleting_the_jpeg_leaves_the_raw(named, folder):
    make_raw(folder / "1.dng")
    named.index()
    (folder / "1.jpg").unlink()
    named.index()
    assert tags_by_name(named)["1.dng"] == {"was 1"}
    assert (len(named.photos()), named.status().offline) == (3, 0)


def test_forgetting_missing_photos_can_be_undone(named, folder):
    (folder / "1.jpg").unlink()
    named.index()
    named.folders.forget_missing()
    assert set(tags_by_name(named)) == {"2.jpg", "3.jpg"}
    named.undo()
    assert tags_by_name(named)["1.jpg"] == {"was 1"}


def test_a_removed_subfolder_stays_out_until_it_is_added_again(named, folder):
    path = make_photo(folder / "sub/4.jpg")
    named.index()
    named.add_tag("kept", path)
    named.folders.remove(folder / "sub")
    named.index(folder)
    assert len(named.photos()) == 3
    named.index(folder / "sub")
    assert named.photo(path).tags == ("kept",)
    named.folders.remove(folder)
    named.index()
    assert not list(named.folders)
    named.undo()
    assert len(named.photos()) == 4


@pytest.mark.parametrize("copy_is_indexed", [False, True])
def test_relocating_to_a_copy(named, folder, tmp_path, copy_is_indexed):
    copy, before = shutil.copytree(folder, tmp_path / "copy"), tags_by_name(named)
    if copy_is_indexed:
        named.index(copy)
    named.folders.relocate(folder, copy)
    named.index()
    assert [(photo.path.parent, photo.online) for photo in named.photos()] == [(copy, True)] * 3
    assert tags_by_name(named) == before
    named.undo()
    assert named.photo(folder / "1.jpg").tags == ("was 1",)


def test_relocating_into_itself_is_refused(named, folder):
    with pytest.raises(BadInput):
        named.folders.relocate(folder, folder)


def test_a_folder_that_moved_and_left_a_link_behind(named, folder, tmp_path):
    before = tags_by_name(named)
    folder.symlink_to(moved := folder.rename(tmp_path / "big disk"))
    named.index(moved)
    named.index()
    assert [photo.path.parent for photo in named.photos()] == [moved] * 3
    assert tags_by_name(named) == before
