"""Judging a suggester on the user's own library, by hiding keywords from it."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from phototagger.errors import BadInput
from phototagger.jobs import Task
from phototagger.learning.report_card import CurvePoint, Evaluation, KeywordScore
from phototagger.learning.suggesting.fitting import fit_predictor
from phototagger.learning.suggesting.scene import Scene
from phototagger.learning.suggesting.scored import Scored, joined
from phototagger.learning.suggestions import DEFAULT_CONFIDENCE
from phototagger.learning.view import View
from phototagger.plugin_api import Bools, Floats, Ints, sample
from phototagger.registry import Registry

STAGE = "Evaluating"
FOLDS = 4
FEWEST_PHOTOS, FEWEST_SHOOTS = 12, 8
ENOUGH, MOST = 3000, 20_000  # photos to judge: no further fold is tried, and no more are taken from one
EACH = 24  # suggestions a photo
CURVE = np.arange(1, 20) / 20


def evaluate(
    view: View,
    registry: Registry,
    name: str,
    parameters: Mapping[str, Any],
    task: Task,
    min_confidence: float | None = None,
) -> Evaluation:
    """Each fold is hidden in turn from a real training. The library's own models aren't touched."""
    suggester, scene = registry.create("suggester", name, parameters), Scene.of(view.snapshot())
    if (tagged := np.count_nonzero(np.diff(scene.photos.tags.indptr))) < FEWEST_PHOTOS:
        raise BadInput(
            f"An evaluation needs {FEWEST_PHOTOS} indexed photos with keywords, and there are {tagged}."
        )
    held_out, folds = _folds(scene)
    found, judged = [], []
    with registry.isolated("suggester", name):
        for number, hidden in enumerate(folds):
            start, fitted, end = ((number + share) / len(folds) for share in (0, 0.9, 1))
            rest, rows = scene.only(~hidden), sample(hidden, MOST)
            predictor = fit_predictor(suggester, rest, task.tick(STAGE, start, fitted))
            found.append(
                predictor.suggest(rest, rows, np.flatnonzero(scene.uses), EACH, task.tick(STAGE, fitted, end))
            )
            judged.append(rows)
    least = DEFAULT_CONFIDENCE if min_confidence is None else min_confidence
    rows, (offered, right) = np.concatenate(judged), _marked(joined(found), scene)
    shown, size = offered.confidence >= least, len(scene.uses)
    suggested, hits = (np.bincount(offered.tags[chosen], minlength=size) for chosen in (shown, shown & right))
    due = np.bincount(scene.photos.tags[rows].indices, minlength=size)
    keywords = (
        KeywordScore(
            view.state.tags.path[tag],
            int(scene.uses[tag]),
            int(suggested[tag]),
            _share(hits[tag], suggested[tag]),
            _share(hits[tag], due[tag]),
        )
        for tag in np.flatnonzero(scene.uses)
    )
    return Evaluation(
        suggester=name,
        held_out=held_out,
        photos=len(rows),
        min_confidence=least,
        precision=_share(hits.sum(), suggested.sum()),
        recall=_share(hits.sum(), due.sum()) or 0.0,
        keywords=tuple(sorted(keywords, key=lambda keyword: (-keyword.examples, keyword.tag))),
        curve=_curve(offered.confidence, right),
    )


def _folds(scene: Scene) -> tuple[Literal["shoots", "photos"], list[Bools]]:
    """Whole shoots if there are enough: a photo is too easy while the rest of its burst shows the answer."""
    decided = np.diff(scene.decisions.indptr) > 0
    chance = np.random.default_rng(scene.snapshot.seed)
    _, shoot, sizes = np.unique(scene.photos.shoot[decided], return_inverse=True, return_counts=True)
    by_shoot = len(sizes) >= FEWEST_SHOOTS and sizes.max() <= sizes.sum() / 2
    fold = np.full(len(decided), -1)
    fold[decided] = _dealt(sizes, chance)[shoot] if by_shoot else chance.permutation(len(shoot)) % FOLDS
    wanted = min(FOLDS, int(np.ceil(ENOUGH * FOLDS / len(shoot))))
    return "shoots" if by_shoot else "photos", [fold == number for number in range(wanted)]


def _dealt(sizes: Ints, chance: np.random.Generator) -> Ints:
    """A fold for each shoot, which keeps the folds about equal in size."""
    folds, totals = np.zeros(len(sizes), int), np.zeros(FOLDS, int)
    for shoot in np.lexsort((chance.random(len(sizes)), -sizes)):
        folds[shoot] = totals.argmin()
        totals[folds[shoot]] += sizes[shoot]
    return folds


def _marked(found: Scored, truth: Scene) -> tuple[Scored, Bools]:
    """The suggestions that can be judged, and which are right.

    A photo that was only reviewed for some keywords says nothing about the others.
    """
    if not found.photos.size:
        return found, np.zeros(0, bool)
    answers = truth.decisions[found.photos, found.tags]
    known = truth.keyworded[found.photos] | (answers != 0)
    return found.take(known), answers[known] > 0


def _curve(confidence: Floats, right: Bools) -> tuple[CurvePoint, ...]:
    above = {float(least): right[confidence >= least] for least in CURVE}
    return tuple(
        CurvePoint(least, float(marks.mean()), len(marks)) for least, marks in above.items() if len(marks)
    )


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None
