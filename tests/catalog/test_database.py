import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from phototagger import BadInput, DamagedLibrary, Library, NewerLibrary, NotFound, SavedSearch, StorageError
from phototagger.catalog import backups, schema
from tests.helpers import tags_by_name


def sql(directory, script):
    with closing(sqlite3.connect(directory / "catalog.db")) as connection:
        connection.executescript(script)


@pytest.fixture
def closed(library, folder, photos):
    library.index(folder)
    library.add_tag("sky", photos["blue"])
    library.close()
    return library.directory


def test_a_library_from_a_newer_version_is_refused_untouched(closed):
    sql(closed, "PRAGMA user_version = 99")
    before = (closed / "catalog.db").read_bytes()
    with pytest.raises(NewerLibrary, match="Update phototagger"):
        Library.open(closed)
    assert (closed / "catalog.db").read_bytes() == before


def test_a_migration_keeps_the_data_and_is_preceded_by_a_backup(closed, monkeypatch):
    version = len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE photos ADD COLUMN caption;"])
    with Library.open(closed) as library:
        assert len(library.photos("tag:sky")) == 12
    assert closed / "backups" / f"version-{version}.db" in Library.backups(closed)


def test_a_failed_migration_leaves_the_old_version_whole(closed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM decisions; NONSENSE;"])
        with pytest.raises(sqlite3.OperationalError):
            Library.open(closed)
    with Library.open(closed) as library:
        assert len(library.photos("tag:sky")) == 12


def test_a_catalogue_of_format_1_opens_whole(tmp_path):
    sql(tmp_path, Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    with Library.open(tmp_path) as library:
        assert tags_by_name(library) == {
            "a.jpg": {"Birds|Tern", "Köln"},
            "b.jpg": {"Birds|Tern"},
            "c.jpg": set(),
        }
        assert library.photos("rating:4")[0].taken.isoformat() == "2024-06-01T12:00:00"
        assert [k.synonyms for k in library.keywords if k.path == "Birds|Tern"] == [("Sterna",)]
        assert list(library.searches) == [SavedSearch("Best", "rating:>=4")]
        assert library.settings.sidecar_style == "long"
        assert library.status().unwritten == 2
        assert library.undo().label == "Reject “Birds|Tern” for 1 photo"


@pytest.mark.parametrize("damage", [b"not a database" * 100, b""])
def test_a_damaged_catalogue_is_never_overwritten_and_can_be_restored(closed, damage):
    (closed / "catalog.db").write_bytes(damage)
    with pytest.raises(DamagedLibrary, match="restore"):
        Library.open(closed)
    assert (closed / "catalog.db").read_bytes() == damage

    Library.restore(closed)
    with Library.open(closed) as library:
        assert len(library.photos("tag:sky")) == 12
    assert [file.read_bytes() for file in closed.glob("replaced-*/catalog.db")] == [damage]


def test_another_programs_database_is_left_alone(tmp_path):
    sql(tmp_path, "CREATE TABLE theirs (x)")
    with pytest.raises(DamagedLibrary, match="another program"):
        Library.open(tmp_path)


def test_restore_passes_over_a_damaged_backup(closed):
    (good,) = Library.backups(closed)
    (bad := good.with_name("day-9999-01-01.db")).write_bytes(b"junk" * 1000)
    os.utime(good, (1, 1))
    assert Library.restore(closed) == good
    with pytest.raises(BadInput):
        Library.restore(closed, bad)


def test_restore_refuses_an_open_library_and_one_without_backups(library, tmp_path):
    with pytest.raises(NotFound):
        Library.restore(library.directory)
    library.keywords.create("x")
    library.back_up()
    with pytest.raises(StorageError, match="open"):
        Library.restore(library.directory)


def test_only_the_last_days_are_kept(library):
    first = library.back_up()
    for day in range(1, 20):
        shutil.copy(first, first.with_name(f"day-2001-01-{day:02}.db"))
    library.back_up()
    assert len(Library.backups(library.directory)) == backups.DAYS_KEPT
    assert first.exists()


def test_a_full_disk_is_named_and_loses_nothing(library, folder, photos):
    library.index(folder)
    library.add_tag("sky", photos["blue"])
    with library._parts.database.write() as session:
        session.run("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"), library.edit("Many"):  # noqa: PT012
        for number in range(500):
            library.add_tag(f"keyword {number}", photos["red"])
    assert [keyword.path for keyword in library.keywords] == ["sky"]


def test_two_openings_see_each_others_edits(library, folder, photos):
    library.index(folder)
    with Library.open(library.directory) as other:
        seen = library.revision
        other.add_tag("sky", photos["blue"][0])
        changes = library.changes_since(seen)
    assert changes.tags == {"sky"}
    assert changes.photos == {library.photo(photos["blue"][0]).id}
    assert not library.changes_since(changes.revision)


def test_many_threads_can_edit_at_once(library, folder, photos):
    library.index(folder)

    def work(name):
        for path in photos["red"]:
            library.add_tag(name, path)
            assert name in library.photo(path).tags

    threads = [threading.Thread(target=work, args=[name]) for name in "abcd"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert library.tags_of(photos["red"]) == dict.fromkeys("abcd", 12)


def test_a_closed_library_says_so(library):
    library.close()
    with pytest.raises(StorageError, match="closed"):
        library.photos()
