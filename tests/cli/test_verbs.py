import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from phototagger.cli import program
from tests.helpers import make_photo, make_sidecar, sidecar_of


@pytest.fixture
def run():
    def run(*arguments, code=0):
        result = CliRunner().invoke(program, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run


@pytest.fixture
def trained(run, folder, photos):
    assert run("index", folder, "--json")["added"] == 36
    for colour, paths in photos.items():
        run("tag", colour, *paths[:8])
    run("train")


def test_the_whole_loop(run, trained, photos):
    new = photos["red"][9]
    assert "/red-" in run("similar", new, "--top", 1)
    assert run("suggest", new, "-c", 0, "--json")[0]["tag"] == "red"
    assert "/red-" in run("why", "red", new)
    assert "red" in run("queue")
    assert run("accept", "red", new) == "Accept “red” for 1 photo\n"
    run("reject", "red", photos["red"][10])
    assert {s["photo"]["path"] for s in run("candidates", "red", "-c", 0, "-q", "red", "--json")} == {
        str(photos["red"][n]) for n in (8, 11)
    }
    assert run("undo").startswith("Undone: Reject")
    assert run("redo").startswith("Redone: Reject")
    assert "should be right" in run("accept-all", "-c", 0.4, "--dry-run")
    assert run("status", "--json")["unwritten"] == 25
    assert f"{sidecar_of(new)}\t+red" in run("write")
    assert run("status", "--json")["unwritten"] == 0


def test_evaluate_as_a_table_and_as_json(run, trained):
    assert "Precision" in run("evaluate")
    card = run("evaluate", "--suggester", "neighbours", "--json")
    assert (card["suggester"], {k["tag"] for k in card["keywords"]}) == (
        "neighbours",
        {"red", "green", "blue"},
    )


LISTINGS = "photos problems removals folders keywords searches plugins shoots bursts duplicates doubtful"


@pytest.mark.parametrize("verb", LISTINGS.split())
def test_every_listing_prints_json(run, trained, verb):
    assert isinstance(run(verb, "--json"), list)


def test_upkeep(run, trained, folder, photos, tmp_path):
    run("keywords", "rename", "red", "Rot")
    run("keywords", "move", "Rot", "Colours")
    run("keywords", "merge", "green", "blue")
    run("keywords", "synonyms", "blue", "azure")
    assert run("keywords") == "16\tblue\tazure\n8\tColours\n8\tColours|Rot\n"
    run("searches", "save", "Blues", "-q", "tag:azure")
    assert len(run("searches", "run", "Blues", "--json")) == 16
    run("export", tmp_path / "all.json")
    run("untag", "blue", "-q", "green")
    run("keywords", "delete", "Colours")
    run("import", tmp_path / "all.json")
    assert len(run("photos", "--json", "--", "-untagged")) == 24
    run("folders", "relocate", folder, folder.rename(tmp_path / "moved"))
    assert run("folders") == f"36\t0\t{tmp_path / 'moved'}\n"


def test_settings_and_parameters(run):
    assert run("config", "auto_write", "true") == "auto_write\ttrue\n"
    assert run("config", "lrml.iterations", 7) == "lrml.iterations\t7\n"
    assert "whole number" in run("config", "lrml.iterations", "many", code=2)
    assert "no setting" in run("config", "colour", "red", code=2)


def test_exit_codes(run, folder, home):
    (folder / "bad.jpg").touch()
    assert "bad.jpg" in run("index", folder, code=3)
    assert "not in the library" in run("tag", "x", folder / "bad.jpg", code=2)
    assert "model download" in run("search", "kayak", code=5)
    (home / "library/catalog.db").write_text("junk" * 100)
    assert "restore" in run("photos", code=4)
    run("restore")
    assert run("problems", "--json")


def test_a_thumbnail_never_replaces_a_file(run, folder, tmp_path):
    path = make_photo(folder / "a.jpg")
    run("index", folder)
    run("thumbnail", path, tmp_path / "out.jpg")
    with Image.open(tmp_path / "out.jpg") as image:
        assert image.size == (96, 64)
    assert "exists" in run("thumbnail", path, path, code=1)


def test_names_and_keywords_cant_steer_the_terminal(run, folder):
    make_sidecar(make_photo(folder / "\x1b[31m\n.jpg"), ["[bold]x[/]"])
    run("index", folder)
    assert run("photos") == f"{folder}/\\x1b[31m\\n.jpg\t[bold]x[/]\n"


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["photos"], ["keywords"], ["status"]])
def test_simple_verbs_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "phototagger", *arguments]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "phototagger.cli" in imported
    assert not [name for name in ("PySide6", "scipy", "onnxruntime", "sklearn") if name in imported]
