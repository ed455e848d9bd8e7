"""The fitted model: its terms, blended into a score and laid out as evidence for the host to weigh."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Arrays, Floats, Ints, Opinion, Photos, SuggesterModel, pack
from phototagger_plugins.pmf_svn.company import Company
from phototagger_plugins.pmf_svn.content import Content
from phototagger_plugins.pmf_svn.factors import Factors
from phototagger_plugins.pmf_svn.landmarks import Landmarks, Sight
from phototagger_plugins.pmf_svn.lessons import Lessons
from phototagger_plugins.pmf_svn.names import Names
from phototagger_plugins.pmf_svn.sparse import graph, rows_of, values_of

RIVALS = 96  # the commonest tags, whose scores tell how much is going on in a photo
SURE_MATCH = 6.0
STRETCH = 4.5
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
    company: Company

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
        scores /= 1 - values_of(self.content.leverage, ids)[:, None]
        return scores

    @cached_property
    def rivals(self) -> Ints:
        return np.argsort(-self.company.uses, kind="stable")[:RIVALS]

    @cached_property
    def ballots(self) -> csr_array:
        """(voters, tags)"""
        return self.company.labels[self.landmarks.ids[: self.landmarks.voters]]


class _Judgement:
    """The terms for some photos and tags. Those in the score are dense; the rest wait for chosen pairs."""

    def __init__(self, model: FullModel, photos: Photos, tags: Ints) -> None:
        self.model, self.photos, self.tags = model, photos, tags
        self.sight = sight = model.landmarks.see(photos, np.arange(len(photos)))
        self.content = model.seen_in(sight, photos.ids, tags)
        self.factors = model.factors.of(photos, sight) @ model.factors.tags[tags].T
        self.votes = self._votes(sight.nearness**4).toarray()
        self.company = model.company.regression(photos, tags)
        self.pictures = model.names.pictures(photos, slice(None))
        self.matches = self.pictures @ model.lessons.probes[tags].T

    def scores(self) -> Floats:
        # Factors and votes know little of a tag that review pages taught, so they can hardly lower it.
        learnt = np.maximum(0.7 * self.content + 0.15 * (self.factors + self.votes), 0.9 * self.content)
        learnt += 0.5 * self.company * (1 - learnt)
        # Least squares shrinks its answers towards the middle.
        middle = learnt.clip(0, 1)
        learnt += STRETCH * middle * (middle - 0.15) * (1 - middle) ** 2
        say = self.model.lessons.trust[self.tags] * FADING / (FADING + self.model.company.uses[self.tags])
        named = say * np.clip(self.matches / SURE_MATCH, 0, 1) ** 3
        scores: Floats = learnt + named * (1 - learnt)
        return scores

    def evidence(self, rows: Ints, columns: Ints) -> Floats:
        model, lessons, sight, tags = self.model, self.model.lessons, self.sight, self.tags[columns]
        counted = rows_of(model.company.labels, self.photos.ids)[rows, tags]
        uses = model.company.uses[tags] - counted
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
            _soft(self.company[rows, columns]),
            cosine,
            typical_cosine,
            trust,
            trust * match,
            trust * typical_match,
            trust * (match - rival_names.max(axis=1)[rows]),
            np.log((uses + 0.5) / model.company.tagged),
            1 / (1 + uses),
            rivals.max(axis=1)[rows],
            rivals.sum(axis=1)[rows],
            sight.nearness.max(axis=1, initial=0)[rows],
        ]
        return np.stack(signals, axis=1, dtype=np.float32)

    def _votes(self, weights: Floats) -> csr_array:
        shares = weights / (weights.sum(axis=1, keepdims=True) + 1e-30)
        voters = graph(self.sight.neighbours, shares, self.model.landmarks.voters)
        return voters @ self.model.ballots[:, self.tags]

    def _prototype_cosines(self, rows: Ints, columns: Ints, counted: Floats) -> Floats:
        prototypes = self.model.lessons.prototypes[self.tags]
        products = (self.sight.points @ prototypes.T)[rows, columns]
        squares = np.einsum("ij,ij->i", prototypes, prototypes)[columns] + counted * (1 - 2 * products)
        cosines: Floats = (products - counted) / np.sqrt(squares.clip(0.1))
        return cosines


def _soft(scores: Floats) -> Floats:
    """Like a logarithm, but defined at and below 0."""
    softened: Floats = np.arcsinh(scores / 0.02)
    return softened
