import itertools
import os
import threading

import pytest
from hypothesis import HealthCheck, settings

from phototagger import Library
from tests.helpers import COLOURS, make_photo, tags_by_name

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(request, tmp_path_factory, monkeypatch):
    """Keeps tests away from the user's own library, plugins and model, unless they ask for the model."""
    if request.node.get_closest_marker("model"):
        return None
    monkeypatch.setenv("PHOTOTAGGER_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture(autouse=True)
def no_thread_left_running():
    yield
    for thread in threading.enumerate():
        if thread.name.startswith("phototagger"):
            thread.join(10)
            assert not thread.is_alive(), f"{thread.name} outlived its test"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


@pytest.fixture
def photos(folder):
    """Twelve photos of each colour, not yet indexed: {"red": [red-00.jpg, ...], ...}."""
    return {
        colour: [make_photo(folder / f"{colour}-{n:02}.jpg", colour) for n in range(12)] for colour in COLOURS
    }


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "library", features=["classic"]) as opened:
        yield opened


@pytest.fixture
def taught(library, folder, photos):
    """A trained library in which the first six photos of each colour carry its name."""
    library.index(folder)
    for colour, paths in photos.items():
        library.add_tag(colour, paths[:6])
    library.train()
    return library


@pytest.fixture
def tags_in_files(tmp_path, folder):
    """What a library that has never seen the folder reads from it."""
    numbers = itertools.count()

    def read():
        with Library.open(tmp_path / f"stranger-{next(numbers)}", features=["classic"]) as stranger:
            stranger.index(folder)
            return tags_by_name(stranger)

    return read
