"""Drop-in plugins for tests."""

import itertools

_numbers = itertools.count()

SIMILARITY = """
from dataclasses import dataclass, field
from typing import Literal

from phototagger.plugin_api import *
from phototagger_plugins.baselines.euclidean import Euclidean

@dataclass(frozen=True)
class Thing(Euclidean):
    pass
"""


def drop(folder, code="", name="thing", manifest=None, package=None):
    """A similarity back end; `code` continues its class. Each package has a new name, as imports last."""
    package = package or f"dropped_{next(_numbers)}"
    (folder / package).mkdir(parents=True)
    offer = f'api = 1\n[[provides]]\nkind = "similarity"\nname = "{name}"\nfactory = "{package}.code:Thing"\n'
    texts = {
        "__init__.py": "",
        "code.py": SIMILARITY + code,
        "plugin.toml": manifest(offer) if manifest else offer,
    }
    for file, text in texts.items():
        (folder / package / file).write_bytes(text.encode())
    return package
