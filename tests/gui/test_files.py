from tests.helpers import make_sidecar, sidecar_of


def test_writing_after_a_dry_run(user, folder, tags_in_files):
    user.press("Ctrl+S")
    dialog = user.dialog()
    user.wait(lambda: dialog.write_button.text() == "Write 18 files")
    assert {edit.added for edit in dialog.table.items} == {("red",), ("green",), ("blue",)}
    assert not list(folder.glob("*.xmp"))
    user.press("Return")
    user.wait(lambda: user.status.message.text() == "Wrote 18 files.")
    user.wait(lambda: not user.status.unwritten.isVisible())
    assert tags_in_files()["red-00.jpg"] == {"red"}


def test_writing_inside_jpegs_is_remembered(user, folder, library, tags_in_files):
    user.click(user.status.unwritten)
    user.dialog().embed.click()
    user.click_button("Write 18 files")
    user.wait(lambda: user.status.message.text() == "Wrote 18 files.")
    assert not list(folder.glob("*.xmp"))
    assert tags_in_files()["blue-05.jpg"] == {"blue"}
    user.wait(lambda: library.settings.embed)


def test_a_broken_file_and_an_outside_removal_are_listed_and_the_keyword_restored(
    taught, launch, folder, photos
):
    taught.write_keywords()
    assert sidecar_of(photos["red"][0]).exists()
    make_sidecar(photos["red"][0], ["other"])
    (folder / "broken.jpg").write_bytes(b"not a photo")
    taught.index(folder)
    user = launch()
    user.click_button("2 problems")
    dialog = user.dialog()
    user.wait(lambda: [each.path.name for each in dialog.problems.items] == ["broken.jpg"])
    dialog.tabs.setCurrentIndex(1)
    user.click_button("Restore 1 keyword")
    user.wait(lambda: "red-00.jpg" in user.having("red"))
    user.wait(lambda: not dialog.removals.items)


def test_keyword_lists_and_tags_go_out_and_come_back(user, library, tmp_path):
    for menu, entry, name in (
        ("Keywords", "Export the", "list.txt"),
        ("File", "Export tags and decisions as JSON", "tags.json"),
    ):
        user.choose_in_bar(menu, entry)
        user.pick_path(tmp_path / name)
        user.wait(lambda name=name: user.status.message.text().endswith(name))
    user.choose(user.open_menu_of(user.sidebar.keywords.tree, "red"), "Delete from the library (6 photos)")
    user.wait(lambda: "red" not in user.session.vocabulary.value.by_path)
    user.choose_in_bar("Keywords", "Import a")
    user.pick_path(tmp_path / "list.txt")
    user.wait_for_keyword("red")
    assert not user.having("red")
    user.choose_in_bar("File", "Import tags")
    user.pick_path(tmp_path / "tags.json")
    user.wait(lambda: len(user.having("red")) == 6)
