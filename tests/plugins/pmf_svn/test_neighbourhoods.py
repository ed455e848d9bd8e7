"""Algorithm 1 on five photos, worked by hand.

tag    photos       Dice: sea-boat 2*2/(4+2) = 2/3, sea-sky 2*1/(4+2) = 1/3, boat-sky 0
sea    q a c d
boat   q a
sky    b c          q has sea and boat, which tie at SSE (0 + 1/9)/2; sea is commoner, and is its anchor
"""

import numpy as np
import pytest
from scipy.sparse import csr_array

from phototagger_plugins.pmf_svn.neighbourhoods import agreement, anchors, dice, form
from phototagger_plugins.pmf_svn.sparse import averaging

BOAT, SEA, SKY = range(3)
LABELS = csr_array(np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]], float))  # q a b c d
SSE_TO_SEA = np.array([1 / 18, 4 / 9, 2 / 9, 0])  # a b c d


def test_dice():
    assert dice(LABELS).toarray() == pytest.approx(
        np.array([[1, 2 / 3, 0], [2 / 3, 1, 1 / 3], [0, 1 / 3, 1]])
    )


def test_sse():
    errors = 1 - (averaging(LABELS) @ agreement(dice(LABELS))).toarray()
    assert errors[1:, SEA] == pytest.approx(SSE_TO_SEA)


def test_a_tie_goes_to_the_commoner_tag():
    tags, errors = anchors(LABELS, agreement(dice(LABELS)), LABELS.sum(axis=0))
    assert tags.tolist() == [SEA, SEA, SKY, SEA, SEA]
    assert errors == pytest.approx([1 / 18, 1 / 18, 0, 2 / 9, 0])


@pytest.mark.parametrize(
    ("visual", "threshold", "a_to_d", "members"),
    [
        ("abc", 1 / 18, 0.2, "a"),  # b and c fail Eq. 7
        ("abc", 1 / 18, 0.8, "ad"),  # d looks like a, and joins in the iterative step
        ("bc", 1 / 18, 0.8, ""),  # an empty set ends it
        ("a", 2 / 9, 0.2, "a"),  # c looks like a and passes line 9's threshold, but not line 14's
        ("ac", 2 / 9, 0.8, "ac"),  # d's likeness to a and c sums to 0.9, but its mean is under epsilon
    ],
)
def test_formation(visual, threshold, a_to_d, members):
    likeness = np.array([[1, 0.9, 0.9, a_to_d], [0.9, 1, 0, 0], [0.9, 0, 1, 0.1], [a_to_d, 0, 0.1, 1]])
    near = np.array([[name in visual for name in "abcd"]])
    formed = form(near, SSE_TO_SEA[None], np.array([threshold]), likeness, epsilon=0.5)
    assert "".join(np.array(list("abcd"))[formed[0]]) == members
