"""Algorithm 1: which of a photo's visual neighbours are also semantically close."""

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Bools, Floats, Ints, slices
from phototagger_plugins.pmf_svn.sparse import averaging

ROUNDING = 1e-5


def dice(labels: csr_array) -> csr_array:
    """Eq. 4, for every two tags that share a photo. `labels` is (photos, tags), holding 1."""
    shared = (labels.T @ labels).tocoo()
    uses = labels.sum(axis=0)
    shared.data = 2 * shared.data / (uses[shared.row] + uses[shared.col])
    return shared.tocsr().sorted_indices()


def agreement(similarity: csr_array) -> csr_array:
    """1 - (1 - Dice)^2, which stays sparse. Its mean over a tag set is 1 minus the SSE of Eq. 5."""
    return 2 * similarity - similarity.power(2)


def anchors(labels: csr_array, agreeing: csr_array, uses: Floats) -> tuple[Ints, Floats]:
    """Eq. 6: each photo's tag of least SSE, and that SSE. Two tags always tie, so the commoner wins."""
    pairs = labels.tocoo()
    errors = np.empty(pairs.nnz)
    for part in slices(pairs.nnz, 16384):
        sets = averaging(labels[pairs.row[part]]).tocoo()
        errors[part] = 1 - np.bincount(sets.row, sets.data * agreeing[pairs.col[part][sets.row], sets.col])
    order = np.lexsort((-uses[pairs.col], np.round(errors / ROUNDING), pairs.row))
    first = order[labels.indptr[:-1]]
    return pairs.col[first], errors[first]


def form(visual: Bools, errors: Floats, thresholds: Floats, likeness: Floats, epsilon: float) -> Bools:
    """The neighbourhoods of some photos, as (photos, candidates).

    `visual` holds N(q) of line 4, `errors` each candidate's SSE to the photo's anchor tag, `thresholds`
    the SSE of line 6, and `likeness` f_V among the candidates. Eq. 3 is taken as a mean: as a sum it
    lets in the whole library. An empty neighbourhood stays empty.
    """
    members = visual & (errors <= thresholds[:, None] + ROUNDING)
    growing = np.flatnonzero(members.any(axis=1))
    while growing.size:
        inside, error = members[growing], errors[growing]
        strictest = error.min(axis=1, where=inside, initial=np.inf, keepdims=True)
        near = averaging(csr_array(inside, dtype=np.float32)) @ likeness >= epsilon
        joining = near & (error <= strictest + ROUNDING) & ~inside
        members[growing] |= joining
        growing = growing[joining.any(axis=1)]
    return members
