"""Compares the back ends and their ablations on any folder of keyworded photos, and prints Markdown.

    python benchmarks/methods.py FOLDER [--keep DIR] [--kept 4]

Keywords come from the files and their sidecars. docs/results.md explains the figures.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger import Library
from phototagger.errors import BadInput, PhototaggerError
from phototagger.learning.suggesting.fitting import fit_predictor
from phototagger.learning.suggesting.holdout import marked, shuffled_leaves
from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.profile import fit_profile, profile
from phototagger.learning.suggesting.scene import Scene
from phototagger.plugin_api import PROFILE, Bools, Floats, Ints, Similarity, Snapshot, Suggester, sample
from phototagger.registry import Registry

SIMILARITIES = {
    "Euclidean": ("euclidean", {}),
    "Euclidean, blocks weighted as ours": ("lrml", {"profile": 0, "iterations": 0}),
    "LRML": ("lrml", {"profile": 0}),
    "ours with M = I": ("lrml", {"iterations": 0}),
    "**ours**": ("lrml", {}),
}
SUGGESTERS = {
    "neighbours": ("neighbours", {}),
    "PMF": ("pmf-svn", {"content": False, "pull": 0}),
    "PMF-VN": ("pmf-svn", {"content": False, "dissent": 1}),
    "the paper's PMF-SVN": ("pmf-svn", {"content": False, "dissent": 0}),
    "ours without the factors": ("pmf-svn", {"factors": 0}),
    "**ours**": ("pmf-svn", {}),
}
FEWEST_USES, FEWEST_PHOTOS, MOST_PHOTOS = 5, 20, 10_000
TRAINING_SHARE, QUERIES, DEPTHS, N = 0.6, 1000, (10, 100), 2


@dataclass(frozen=True)
class Trial:
    truth: Scene
    training: Bools
    kept: int

    @classmethod
    def of(cls, snapshot: Snapshot, kept: int) -> Self:
        """Only the keywords in fair use count, and only the photos that have one."""
        scene = Scene.of(snapshot)
        tags = csr_array(scene.photos.tags * (scene.uses >= FEWEST_USES).astype(np.int8))
        tags.eliminate_zeros()
        rows = sample(np.diff(tags.indptr) > 0, MOST_PHOTOS)
        if len(rows) < FEWEST_PHOTOS:
            raise BadInput(
                f"This needs {FEWEST_PHOTOS} photos with keywords that are used {FEWEST_USES} times."
            )
        photos = replace(replace(scene.photos, tags=tags).take(rows), ids=np.arange(len(rows)))
        training = np.random.default_rng(0).permutation(len(rows)) < TRAINING_SHARE * len(rows)
        return cls(Scene.of(replace(snapshot, photos=photos)), training, kept)

    @property
    def seen(self) -> Scene:
        return self.truth.only(self.training)

    @property
    def new(self) -> Ints:
        return np.flatnonzero(~self.training)

    def retrieval(self, back_end: Similarity, snapshot: Snapshot) -> list[float]:
        """The LRML paper's protocol: NDCG at each depth, and MAP."""
        model, tags = back_end.fit(snapshot), self.truth.photos.tags[self.new].sign().astype(float)
        rows, figures = model.embed(snapshot.photos.take(self.new)), []
        for query in sample(np.ones(len(rows), bool), QUERIES):
            order = np.argsort(-model.score(rows, rows[[query]], rows[:0]))
            shared = (tags @ tags[[query]].toarray()[0])[order[order != query]]
            if shared.any():
                figures.append([*(ndcg(shared, depth) for depth in DEPTHS), average_precision(shared > 0)])
        return list(np.mean(figures, axis=0))

    def new_photos(self, predictor: Predictor) -> list[float]:
        """How often the first suggestion is right, and the mean average precision of the tags."""
        scores = all_scores(predictor, self.seen, self.new)
        right = self.truth.photos.tags[self.new].toarray() > 0
        tags = np.flatnonzero(right.any(axis=0) & (self.seen.uses > 0))
        precisions = [
            average_precision(right[np.argsort(-scores[:, tag], kind="stable"), tag]) for tag in tags
        ]
        return [right[np.arange(len(right)), scores.argmax(axis=1)].mean(), float(np.mean(precisions))]

    def completion(self, suggester: Suggester) -> list[float]:
        """The PMF-SVN paper's protocol, in which each photo keeps a few tags: AP@N, AR@N and C@N."""
        truth = self.truth
        rows, tags, places = shuffled_leaves(truth, np.random.default_rng(0))
        kept = truth.tree.with_ancestors(marked(rows[places < self.kept], tags[places < self.kept], truth))
        scene, asked = (
            truth.changed(tags=csr_array(truth.photos.tags * kept)),
            np.unique(rows[places >= self.kept]),
        )
        if not len(asked):
            return [np.nan] * 3
        hidden = (truth.photos.tags[asked] > scene.photos.tags[asked]).toarray()
        best = np.argsort(-all_scores(fit_predictor(suggester, scene), scene, asked))[:, :N]
        hits = np.take_along_axis(hidden, best, 1).sum(axis=1)
        return [hits.mean() / N, np.mean(hits / hidden.sum(axis=1)), np.mean(hits > 0)]


def ndcg(shared: Floats, depth: int) -> float:
    found, ideal = (2 ** tags[:depth] - 1 for tags in (shared, -np.sort(-shared)))
    discounts = 1 / np.log2(np.arange(len(found)) + 2)
    return float(found @ discounts / (ideal @ discounts))


def average_precision(hits: Bools) -> float:
    ranks = np.flatnonzero(hits) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def all_scores(predictor: Predictor, scene: Scene, rows: Ints) -> Floats:
    """(rows, tags), for rows in rising order."""
    tags, scores = np.flatnonzero(scene.uses), np.full((len(rows), len(scene.uses)), -1, np.float32)
    found = predictor.suggest(scene, rows, tags, len(tags))
    scores[np.searchsorted(rows, found.photos), found.tags] = found.confidence
    return scores


def with_profile(predictor: Predictor, scene: Scene) -> Snapshot:
    block = profile(predictor, scene, scene.photos, *fit_profile(predictor, scene))
    return scene.changed(blocks={**scene.photos.blocks, PROFILE: block}).snapshot


def line(*cells: str | float) -> str:
    return "| " + " | ".join(cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells) + " |"


def report(trials: dict[str, Trial]) -> Iterator[str]:
    registry, first, profiled = Registry(), next(iter(trials.values())), {}
    asked = np.count_nonzero(np.diff(first.truth.leaves.indptr) > first.kept)
    yield (
        f"{len(first.training):,} photos and {np.count_nonzero(first.truth.uses):,} keywords; "
        f"{asked:,} photos have more than {first.kept} keywords.\n"
    )
    yield line("Features", "Suggester", f"AP@{N}", f"AR@{N}", f"C@{N}", "First right", "Tag MAP")
    yield "|---" * 7 + "|"
    for features, trial in trials.items():
        for label, (name, parameters) in SUGGESTERS.items():
            suggester = registry.create("suggester", name, parameters)
            predictor = fit_predictor(suggester, trial.seen)
            yield line(features, label, *trial.completion(suggester), *trial.new_photos(predictor))
        profiled[features] = with_profile(predictor, trial.seen)  # ours comes last
    yield "\n" + line("Features", "Similarity", *(f"NDCG@{depth}" for depth in DEPTHS), "MAP")
    yield "|---" * (3 + len(DEPTHS)) + "|"
    for features, trial in trials.items():
        for label, (name, parameters) in SIMILARITIES.items():
            back_end = registry.create("similarity", name, parameters)
            yield line(features, label, *trial.retrieval(back_end, profiled[features]))


def load(folder: Path, directory: Path, kept: int) -> dict[str, Trial]:
    """A trial on the classic features and, if more extractors are ready, one on all of them."""
    with Library.open(directory) as library:
        library.index(folder)
        library.train()  # this also gives the keywords' names their rows
        view = library._parts.corpus.view()
        choices = [["classic"], sorted(view.usable)]
        return {" + ".join(blocks): Trial.of(view.snapshot(blocks), kept) for blocks in choices}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the indexed library here between runs")
    parser.add_argument("--kept", type=int, default=4, help="the keywords that a photo keeps for completion")
    chosen = parser.parse_args(arguments)
    if chosen.kept < 1:
        parser.error("--kept must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            trials = load(chosen.folder, chosen.keep or Path(scratch), chosen.kept)
    except PhototaggerError as error:
        parser.error(str(error))
    for text in report(trials):
        print(text, flush=True)


if __name__ == "__main__":
    main()
