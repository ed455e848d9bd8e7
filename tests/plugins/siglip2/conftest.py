import hashlib

import pytest

from phototagger_plugins.siglip2 import store
from phototagger_plugins.siglip2.extractor import Siglip2
from tests.plugins.siglip2 import reference
from tests.plugins.siglip2.tiny import write_originals


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    write_originals(folder := tmp_path_factory.mktemp("originals"))
    return folder


@pytest.fixture
def originals(tiny_folder, monkeypatch):
    """A folder with the tiny model, which is pinned in place of the real one."""
    files = {original.name: (tiny_folder / original.name).read_bytes() for original in store.ORIGINALS}
    pins = [store.Original(name, len(body), hashlib.sha256(body).hexdigest()) for name, body in files.items()]
    monkeypatch.setattr(store, "ORIGINALS", pins)
    return tiny_folder


@pytest.fixture
def installed(originals):
    Siglip2().download(originals)
    return Siglip2()


@pytest.fixture(scope="session")
def pictures():
    return reference.pictures()
