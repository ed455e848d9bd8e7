from dataclasses import dataclass, replace

import numpy as np
import pytest

from phototagger.errors import BadInput
from phototagger.plugin_api import Projection, no_tick
from phototagger.registry import Registry
from phototagger.testing import check
from phototagger_plugins.baselines.euclidean import Euclidean
from phototagger_plugins.baselines.neighbours import Neighbours, Vote
from phototagger_plugins.classic.extractor import Classic

CHANCE = np.random.default_rng(0)


def failed(plugin):
    return {result.name: result.failure for result in check(plugin) if result.failure}


def broken(base, **members):
    return dataclass(frozen=True)(type("Broken", (base,), members))()


def with_model(base, model, **members):
    """A back end whose model has other methods."""
    faulty = type("Faulty", (model,), members)
    return broken(base, fit=lambda *args, **named: faulty(**vars(base.fit(*args, **named))))


def extracting(spoil):
    return broken(Classic, extract=lambda self, images: spoil(Classic.extract(self, images), images))


def embedding(spoil):
    return with_model(
        Euclidean, Projection, embed=lambda self, photos: spoil(Projection.embed(self, photos), photos)
    )


def scoring(spoil):
    return with_model(
        Neighbours, Vote, score=lambda self, photos, tags: spoil(Vote.score(self, photos, tags))
    )


def fitting(base, demand):
    def fit(self, snapshot, tick=no_tick, **named):
        assert demand(snapshot.photos)
        return base.fit(self, snapshot, tick, **named)

    return broken(base, fit=fit)


def zeroing(rows, photos):
    photos.blocks["colours"].rows[:] = 0
    return rows


def spoiling_update(self, model, *_):
    model.ballots.data[:] = 0


@pytest.mark.parametrize(
    "name",
    [
        "classic",
        pytest.param("siglip2", marks=pytest.mark.model),
        "euclidean",
        "lrml",
        "neighbours",
        "pmf-svn",
    ],
)
def test_our_plugins_conform(name):
    registry = Registry()
    [kind] = [provided.kind for provided in registry.provided() if provided.name == name]
    assert failed(registry.create(kind, name)) == {}


FAULTS = [
    ("describes itself", broken(Classic, sections=(1, 2))),
    ("tells pictures apart", extracting(lambda rows, _: rows * 0)),
    ("tells pictures apart", extracting(lambda rows, _: rows[:, 1:])),
    ("tells pictures apart", extracting(lambda rows, _: rows.astype(float))),
    (
        "copes with odd pictures",
        extracting(lambda rows, images: rows if images[0].width > 1 else rows * np.nan),
    ),
    ("is repeatable", extracting(lambda rows, _: rows + CHANCE.random(rows.shape, np.float32))),
    ("treats each picture alone", extracting(lambda rows, _: rows - rows.mean(axis=0))),
    ("leaves its input alone", extracting(lambda rows, images: images[0].thumbnail((9, 9)) or rows)),
    ("finds the same subject", embedding(lambda rows, _: rows * 0)),
    ("works in threads", embedding(lambda rows, _: CHANCE.permuted(rows))),
    ("treats each photo alone", embedding(lambda rows, _: rows - rows.mean(axis=0))),
    ("leaves its input alone", embedding(zeroing)),
    ("takes photos that it never saw", embedding(lambda rows, photos: rows * np.ones(121)[photos.ids, None])),
    (
        "heeds counter examples",
        with_model(Euclidean, Projection, score=lambda _, rows, like, __: rows @ like[0]),
    ),
    ("survives being stored", with_model(Euclidean, Projection, arrays=lambda _: {"a": np.array([{}])})),
    (
        "survives being stored",
        broken(Neighbours, restore=lambda *args: replace(Neighbours.restore(*args), k=1)),
    ),
    (
        "can be cancelled",
        broken(Euclidean, fit=lambda self, snapshot, tick=None: Euclidean.fit(self, snapshot)),
    ),
    ("copes without tags or photos", fitting(Euclidean, lambda photos: photos.tags.nnz)),
    ("copes with tiny libraries", fitting(Neighbours, lambda photos: len(photos) > 5)),
    ("copes with any one block", fitting(Neighbours, lambda photos: "colours" in photos.blocks)),
    ("learns an easy case", scoring(lambda scores: 1 - scores)),
    ("scores any choice of tags", scoring(lambda scores: scores - scores.mean(axis=1, keepdims=True))),
    ("updates into a new model", broken(Neighbours, update=spoiling_update)),
    ("has parameters that users can set", broken(Euclidean, __annotations__={"sizes": tuple}, sizes=())),
]


@pytest.mark.parametrize(("name", "plugin"), FAULTS, ids=[name for name, _ in FAULTS])
def test_a_broken_plugin_fails_the_check(name, plugin):
    assert name in failed(plugin)


def test_an_extractor_without_its_model_says_so():
    assert "download" in failed(broken(Classic, ready=lambda _: False))["is repeatable"]


def test_a_class_is_refused():
    with pytest.raises(BadInput, match="instance"):
        check(Euclidean)
