"""The fitted model: its terms, blended into a score and laid out as evidence for the host to weigh."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Arrays, Floats, Ints, Opinion, Photos, SuggesterModel, pack
from phototagger_plugins.pmf_svn.content import Content
from phototagger_plugins.pmf_svn.factors import Factors
from phototagger_plugins.pmf_svn.landmarks import Landmarks, Sight
from phototagger_plugins.pmf_svn.lessons import Lessons
from phototagger_plugins.pmf_svn.names import Names
from phototagger_plugins.pmf_svn.sparse import averaging, graph, ones, row_sizes, rows_of

RIVALS = 96  # the commonest tags, whose scores tell how much is going on in a photo
FADING = 3.0  # examples that halve the name's say


@dataclass(frozen=True)
class FactorModel(SuggesterModel):
    """The paper's model: U'V alone."""

    leaves_own_out: ClassVar[bool] = True

    landmarks: Landmarks
    factors: Factors

    def score(self, photos: Photos, tags: Ints) -> Floats:
        sight = self.landmarks.see(photos, np.arange(len(photos)))
        return self.factors.of(photos, sight) @ self.factors.tags[tags].T

    def explain(self, photo: Photos, examples: Photos) -> Floats:
        own, theirs = (
            self.landmarks.embedding.points(p.blocks, np.arange(len(p))) for p in (photo, examples)
        )
        likeness: Floats = theirs @ own[0]
        return likeness

    def arrays(self) -> Arrays:
        return pack(self)


@dataclass(frozen=True)
class FullModel(FactorModel):
    content: Content
    names: Names
    lessons: Lessons
    labels: csr_array
    """(ids, tags), as of the last update."""

    def score(self, photos: Photos, tags: Ints) -> Floats:
        return self.judge(photos, tags).scores

    def judge(self, photos: Photos, tags: Ints) -> Opinion:
        judgement = _Judgement(self, photos, tags)
        return Opinion(judgement.scores(), judgement.evidence)

    def seen_in(self, sight: Sight, ids: Ints, tags: Ints) -> Floats:
        """(photos, tags): the content term, with each photo's own decisions left out."""
        weights, revised = self.content.weights, self.lessons.revised[tags]
        shared = np.minimum(tags, len(weights) - 1)
        many = len(tags) > len(weights) // 4  # then gathering the weights would cost more than it saves
        scores = (sight.kernel @ weights.T)[:, shared] if many else sight.kernel @ weights[shared].T
        scores[:, tags >= len(weights)] = 0
        scores[:, revised >= 0] = sight.kernel @ self.lessons.weights[revised[revised >= 0]].T
        echoes = rows_of(self.lessons.echoes, ids)[:, tags].tocoo()
        scores[echoes.row, echoes.col] -= echoes.data
        scores /= 1 - self.content.leverage_of(ids)[:, None]
        return scores

    @cached_property
    def uses(self) -> Floats:
        uses: Floats = self.labels.sum(axis=0)
        return uses

    @cached_property
    def rivals(self) -> Ints:
        return np.argsort(-self.uses, kind="stable")[:RIVALS]

    @cached_property
    def ballots(self) -> csr_array:
        """(voters, tags)"""
        return self.labels[self.landmarks.ids[: self.landmarks.voters]]

    @cached_property
    def together(self) -> csr_array:
        """(tags, tags): the photos that have both."""
        return csr_array(self.labels.T @ self.labels)


class _Judgement:
    """The terms for some photos and tags. Those in the score are dense; the rest wait for chosen pairs."""

    def __init__(self, model: FullModel, photos: Photos, tags: Ints) -> None:
        self.model, self.photos, self.tags = model, photos, tags
        self.sight = sight = model.landmarks.see(photos, np.arange(len(photos)))
        self.own = ones(photos.tags, model.labels.shape[1])
        self.content = model.seen_in(sight, photos.ids, tags)
        self.factors = model.factors.of(photos, sight) @ model.factors.tags[tags].T
        self.votes = self._votes(sight.nearness**4).toarray()
        self.pictures = model.names.pictures(photos, slice(None))
        self.matches = self.pictures @ model.lessons.probes[tags].T

    def scores(self) -> Floats:
        shares = np.array(
            [0.7, 0.15 * self.model.factors.ids.any(), 0.15 * (self.model.landmarks.voters > 64)]
        )
        content, factors, votes = (shares / shares.sum()).tolist()
        learnt = content * self.content + factors * self.factors + votes * self.votes
        say = self.model.lessons.trust[self.tags] * FADING / (FADING + self.model.uses[self.tags])
        named = say * np.clip(self.matches / 5, 0, 1) ** 3
        scores: Floats = learnt + named * (1 - learnt)
        return scores

    def evidence(self, rows: Ints, columns: Ints) -> Floats:
        model, lessons, sight, tags = self.model, self.model.lessons, self.sight, self.tags[columns]
        trained = rows_of(model.labels, self.photos.ids)
        counted = trained[rows, tags]
        uses = model.uses[tags] - counted
        content, match, trust = self.content[rows, columns], self.matches[rows, columns], lessons.trust[tags]
        typical_content, typical_cosine, typical_match = lessons.typical[tags].T
        cosine = self._prototype_cosines(rows, columns, counted)
        rivals = model.seen_in(sight, self.photos.ids, model.rivals).clip(0)
        rival_names = self.pictures @ (lessons.probes[model.rivals] * lessons.trust[model.rivals, None]).T
        signals = [
            _soft(content),
            content,
            _soft(typical_content),
            _soft(self.factors[rows, columns]),
            np.sqrt(self.votes[rows, columns]),
            np.sqrt(self._votes(sight.nearness**12)[rows, columns]),
            np.sqrt(self._votes(sight.nearness**4 * self._kinship())[rows, columns]),
            cosine,
            typical_cosine,
            trust,
            trust * match,
            trust * typical_match,
            trust * (match - rival_names.max(axis=1)[rows]),
            np.log1p(uses),
            1 / (1 + uses),
            rivals.max(axis=1)[rows],
            rivals.sum(axis=1)[rows],
            sight.nearness.max(axis=1, initial=0)[rows],
            *self._company(rows, tags, trained, counted, uses),
        ]
        return np.stack(signals, axis=1, dtype=np.float32)

    def _votes(self, weights: Floats) -> csr_array:
        shares = weights / (weights.sum(axis=1, keepdims=True) + 1e-30)
        voters = graph(self.sight.neighbours, shares, self.model.landmarks.voters)
        return voters @ self.model.ballots[:, self.tags]

    def _kinship(self) -> Floats:
        """(photos, k): more for a neighbour that shares the photo's tags, and most for its rare ones."""
        neighbours = self.sight.neighbours
        kinship = np.ones(neighbours.shape, np.float32)
        if (tagged := np.flatnonzero(row_sizes(self.own))).size:
            own = averaging(csr_array(self.own[tagged].multiply((1 + self.model.uses) ** -0.25)))
            pairs = own[np.repeat(np.arange(len(tagged)), neighbours.shape[1])]
            shared = pairs.multiply(self.model.ballots[neighbours[tagged].ravel()]).sum(axis=1)
            kinship[tagged] = np.exp(5 * shared).reshape(len(tagged), -1)
        return kinship

    def _prototype_cosines(self, rows: Ints, columns: Ints, counted: Floats) -> Floats:
        prototypes = self.model.lessons.prototypes[self.tags]
        products = (self.sight.points @ prototypes.T)[rows, columns]
        squares = np.einsum("ij,ij->i", prototypes, prototypes)[columns] + counted * (1 - 2 * products)
        cosines: Floats = (products - counted) / np.sqrt(squares.clip(0.1))
        return cosines

    def _company(
        self, rows: Ints, tags: Ints, trained: csr_array, counted: Floats, uses: Floats
    ) -> list[Floats]:
        """How often the tag goes with those that the photo has, on other photos."""
        pairs = self.own[rows].tocoo()
        if not pairs.nnz:
            return [np.zeros(len(rows), np.float32)] * 5
        pair, held = pairs.row, pairs.col
        itself = trained[rows[pair], held]
        both = self.model.together[held, tags[pair]] - itself * counted[pair]
        others = self.model.uses[held] - itself
        given = both / (others + 1)
        expected = others * uses[pair] / np.count_nonzero(row_sizes(self.model.labels))
        lift = np.log((both + 0.5) / (expected + 0.5))
        strongest, implied, weakest = np.zeros((3, len(rows)), np.float32)
        np.maximum.at(strongest, pair, given)
        np.maximum.at(implied, pair, both / (uses[pair] + 1))
        np.minimum.at(weakest, pair, lift)
        sizes = np.maximum(1, row_sizes(self.own)[rows])
        mean_given, mean_lift = (np.bincount(pair, values, len(rows)) / sizes for values in (given, lift))
        return [np.sqrt(strongest), np.sqrt(mean_given), np.sqrt(implied), mean_lift, weakest]


def _soft(scores: Floats) -> Floats:
    """Like a logarithm, but defined at and below 0."""
    return np.arcsinh(scores / 0.02)
