"""Keywords to suggest before the user has any. They join the tree only when accepted."""

from functools import cache

import numpy as np

import phototagger_resources
from phototagger import names
from phototagger.catalog.mirror import TagColumns
from phototagger.media.keyword_list import read_keyword_list
from phototagger.plugin_api import Bools


@cache
def vocabulary() -> list[str]:
    """Its leaves. The levels above them are only headings."""
    paths = [term.path for term in read_keyword_list(phototagger_resources.FOLDER / "starter-vocabulary.txt")]
    headings = set(map(names.parent, paths))
    return [path for path in paths if path not in headings]


def offered(tags: TagColumns) -> Bools:
    """Where the user has a keyword of the same name, anywhere in their tree, theirs is the one to suggest."""
    own = {names.fold(names.leaf(path)) for path in tags.path[tags.listed]}
    wanted = {names.fold(path) for path in vocabulary() if names.fold(names.leaf(path)) not in own}
    return np.array([names.fold(path) in wanted for path in tags.path])
