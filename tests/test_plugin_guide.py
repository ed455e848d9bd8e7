"""The examples in docs/plugins.md, installed outside the tree and used as a reader would use them."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

GUIDE = Path(__file__).parent.parent / "docs" / "plugins.md"
FILES = dict(
    re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
)

USE = """
import runpy, sys
from pathlib import Path
from phototagger import Library

def opened():
    return Library.open("library", features=["mosaic"], similarity="fisher", suggester="prototypes")

photos = {colour: sorted(Path("photos").glob(f"{colour}-*")) for colour in ("red", "green", "blue")}
with opened() as library:
    library.index("photos")
    for colour, paths in photos.items():
        library.add_tag(colour, paths[:6])
    library.train()
with opened() as library:
    for colour, paths in photos.items():
        suggestion, match = library.suggest(paths[9], min_confidence=0)[0], library.similar(paths[9])[0]
        print(suggestion.tag, match.photo.path.name.partition("-")[0])
    print(library.problems(), sorted(path.stem for path in Path("library/models").glob("similarity*")))
runpy.run_path("test_darkroom.py")["test_conforms"]()
"""


def write_package(site):
    (site / "darkroom").mkdir(parents=True)
    (site / "darkroom" / "__init__.py").touch()
    for name, text in FILES.items():
        if name.startswith("darkroom/"):
            (site / name).write_text(text, encoding="utf-8")


def write_metadata(site):
    """What an installer makes of the guide's pyproject.toml."""
    project = tomllib.loads(FILES["pyproject.toml"])["project"]
    (info := site / "darkroom-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    [(group, points)] = project["entry-points"].items()
    (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))


@pytest.mark.parametrize("route", ["drop-in folder", "entry point"])
def test_the_examples_conform_and_run_the_whole_loop(route, home, tmp_path, photos):
    (tmp_path / "test_darkroom.py").write_text(FILES["test_darkroom.py"])
    if route == "entry point":
        write_package(tmp_path / "site")
        write_metadata(tmp_path / "site")
    else:
        write_package(home / "plugins")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == ["red red", "green green", "blue blue", "[] ['similarity-fisher']"]
