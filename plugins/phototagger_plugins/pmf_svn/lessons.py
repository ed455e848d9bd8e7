"""What is learnt one tag at a time. Training does this for every tag, and a quick update for a few."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Floats, Ints, Photos, Snapshot, Tick, unit
from phototagger_plugins.pmf_svn.content import Content
from phototagger_plugins.pmf_svn.landmarks import Landmarks
from phototagger_plugins.pmf_svn.names import Names, trust
from phototagger_plugins.pmf_svn.sparse import in_row, values_of

EXAMPLES = 96  # enough to describe a tag
NEWS = 512  # of each kind, yes and no, that one tag adds to the shared regression
ACCEPTANCE = 1.0
REJECTION = 2.0  # against 1 for a tag that a keyworded photo merely lacks


@dataclass(frozen=True)
class Lessons:
    """Arrays have a row for each tag, unless they say otherwise."""

    revised: Ints
    """The tag's row in `weights`, or -1 if the shared regression knows all that was decided."""
    weights: Floats
    echoes: csr_array
    """(ids, tags): what a photo's own decision adds to its content score."""
    prototypes: Floats
    """The sum of the examples' points."""
    probes: Floats
    """See `Names.probes`."""
    trust: Floats
    typical: Floats
    """The content score, cosine to the prototype and name match of an example that is left out."""

    @classmethod
    def blank(cls, landmarks: Landmarks, names: Names) -> Self:
        widths = (len(landmarks.ids), landmarks.points.shape[1], len(names.centre), 3)
        weights, prototypes, probes, typical = (np.zeros((0, width), np.float32) for width in widths)
        echoes = csr_array((0, 0), dtype=np.float32)
        return cls(np.zeros(0, int), weights, echoes, prototypes, probes, np.zeros(0, np.float32), typical)

    def learn(
        self, landmarks: Landmarks, content: Content, names: Names, snapshot: Snapshot, tags: Ints, tick: Tick
    ) -> Self:
        photos, count = snapshot.photos, len(snapshot.parents)
        revised, prototypes, probes, trusted, typical = (
            _grown(rows, count)
            for rows in (self.revised + 1, self.prototypes, self.probes, self.trust, self.typical)
        )
        revised -= 1
        probes[tags] = names.probes(snapshot, tags)
        have, refused = (known[:, tags].T.tocsr() for known in (photos.tags, photos.rejections))
        weights = {
            tag: self.weights[revised[tag]] for tag in np.setdiff1d(np.flatnonzero(revised >= 0), tags)
        }
        echoed: list[tuple[Floats, Ints]] = []
        for place, tag in enumerate(tags):
            tick(place / len(tags))
            yes = in_row(have, place)
            news, ids, echoes = _regress(landmarks, content, photos, tag, yes, in_row(refused, place))
            echoed.append((echoes, ids))
            if news is not None:
                weights[tag] = news
            examples = _some(yes, EXAMPLES)
            sight = landmarks.see(photos, examples)
            scores = sight.kernel @ weights.get(tag, content.weights_of(tag))
            scores -= _lookup(ids, echoes, examples)
            scores /= 1 - values_of(content.leverage, examples)
            prototypes[tag] = sight.points.sum(axis=0)
            cosines = (unit(prototypes[tag] - sight.points) * sight.points).sum(axis=1)
            matches = names.pictures(photos, examples) @ probes[tag]
            trusted[tag] = trust(matches)
            typical[tag] = [values.sum() / max(1, len(examples)) for values in (scores, cosines, matches)]
        revised[:], revised[list(weights)] = -1, np.arange(len(weights))
        return replace(
            self,
            revised=revised,
            weights=np.vstack([self.weights[:0], *weights.values()]),
            echoes=self._with_echoes(tags, echoed, photos.tags.shape),
            prototypes=prototypes,
            probes=probes,
            trust=trusted,
            typical=typical,
        )

    def _with_echoes(
        self, tags: Ints, echoed: list[tuple[Floats, Ints]], shape: tuple[int, int]
    ) -> csr_array:
        old = self.echoes.tocoo()
        kept = ~np.isin(old.col, tags)
        values = np.concatenate([old.data[kept], *(values for values, _ in echoed)], dtype=np.float32)
        rows = np.concatenate([old.row[kept], *(ids for _, ids in echoed)])
        columns = np.concatenate([old.col[kept], np.repeat(tags, [len(ids) for _, ids in echoed])])
        return csr_array((values, (rows, columns)), shape=shape)


def _regress(
    landmarks: Landmarks, content: Content, photos: Photos, tag: int, yes: Ints, no: Ints
) -> tuple[Floats | None, Ints, Floats]:
    """The tag's weights, if it has decisions that the shared regression lacks, and its ids and echoes."""
    fitted = in_row(content.fitted, tag) if tag < content.fitted.shape[0] else yes[:0]
    gained = _some(np.setdiff1d(yes, fitted), NEWS)
    lost = _some(np.union1d(np.setdiff1d(fitted, yes), no), NEWS)
    news = np.sort(np.concatenate([gained, lost]))
    ids = np.union1d(fitted, news)
    echoes = values_of(content.leverage, ids) * np.isin(ids, fitted)
    if not news.size:
        return None, ids, echoes
    answers = np.isin(news, gained).astype(np.float32)
    strengths = np.where(np.isin(news, no), REJECTION, ACCEPTANCE)
    # Overshoot where the regression already holds the opposite answer, so that the two average out right.
    targets = answers + values_of(content.say, news) * (answers - np.isin(news, fitted)) / strengths
    weights, own = content.observe(tag, landmarks.see(photos, news).kernel, targets, strengths)
    echoes[np.searchsorted(ids, news)] += own
    return weights, ids, echoes


def _some(ids: Ints, limit: int) -> Ints:
    """Spread evenly."""
    return ids if len(ids) <= limit else ids[np.arange(limit) * len(ids) // limit]


def _lookup(ids: Ints, values: Floats, wanted: Ints) -> Floats:
    found = np.zeros(len(wanted), np.float32)
    _, there, here = np.intersect1d(ids, wanted, assume_unique=True, return_indices=True)
    found[here] = values[there]
    return found


def _grown(rows: np.ndarray, count: int) -> np.ndarray:
    return np.concatenate([rows, np.zeros((count - len(rows), *rows.shape[1:]), rows.dtype)])
