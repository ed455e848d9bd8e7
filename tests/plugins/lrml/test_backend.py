from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from phototagger.plugin_api import PROFILE, Block
from phototagger.testing import make_snapshot
from phototagger_plugins.baselines.euclidean import Euclidean
from phototagger_plugins.lrml.backend import Lrml

PHOTOS, KEYWORDS = 600, 12
SUBJECT = np.arange(PHOTOS) % KEYWORDS


def library(tagged, keywords=KEYWORDS, profile=False):
    """The subject shows in six dimensions, and thirty others are louder."""
    chance, present = np.random.default_rng(0), np.ones(PHOTOS, bool)
    rows = np.hstack([chance.normal(size=(KEYWORDS, 6))[SUBJECT], 1.5 * chance.normal(size=(PHOTOS, 30))])
    truth = np.eye(KEYWORDS, dtype=np.float32)[SUBJECT]
    blocks = {"made": Block(rows.astype(np.float32), present, "subject")}
    blocks |= {PROFILE: Block(truth, present, "subject")} if profile else {}
    tags = csr_array(
        truth * (np.arange(PHOTOS) < tagged)[:, None] * (np.arange(KEYWORDS) < keywords), dtype=np.int8
    )
    blank = make_snapshot(PHOTOS - 1, 0)
    photos = replace(blank.photos, blocks=blocks, tags=tags, rejections=tags * 0)
    return replace(blank, photos=photos, parents=np.full(KEYWORDS, -1), names={})


def cosines(back_end, snapshot):
    """Among the last hundred photos, which are never tagged."""
    rows = back_end.fit(snapshot).embed(snapshot.photos)[-100:]
    return rows @ rows.T - 2 * np.eye(100)


def right_first(back_end, snapshot):
    return np.mean(SUBJECT[-100:][cosines(back_end, snapshot).argmax(axis=1)] == SUBJECT[-100:])


def test_it_beats_plain_distance_on_new_photos():
    assert right_first(Lrml(), library(500)) > right_first(Euclidean(), library(500)) + 0.15


def test_it_uses_predicted_tags_and_the_baseline_does_not():
    assert right_first(Lrml(iterations=0), library(500, profile=True)) > 0.9
    assert np.array_equal(
        cosines(Euclidean(), library(500, profile=True)), cosines(Euclidean(), library(500))
    )


@pytest.mark.parametrize(
    ("back_end", "snapshot"),
    [
        (Lrml(), library(0, profile=True)),
        (Lrml(), library(500, keywords=1, profile=True)),
        (Lrml(iterations=0, profile=0), library(500, profile=True)),
    ],
    ids=["no tags", "one keyword", "switched off"],
)
def test_it_is_plain_distance_with(back_end, snapshot):
    assert np.allclose(cosines(back_end, snapshot), cosines(Euclidean(), snapshot), atol=1e-4)


def test_it_leaves_plain_distance_gradually():
    plain = cosines(Euclidean(), library(0))
    moved = [np.abs(cosines(Lrml(), library(tagged, profile=True)) - plain).mean() for tagged in (4, 40, 400)]
    assert moved == sorted(moved)
    assert moved[0] < moved[2] / 10


def test_a_low_rank_keeps_what_matters():
    snapshot = library(500)
    assert Lrml(rank=6).fit(snapshot).embed(snapshot.photos).shape == (PHOTOS, 6)
    assert right_first(Lrml(rank=6), snapshot) > right_first(Euclidean(dimensions=6), snapshot) + 0.15
