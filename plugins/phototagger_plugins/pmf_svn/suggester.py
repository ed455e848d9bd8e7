"""The back end: its parameters, and the order in which the model's parts are fitted."""

from dataclasses import dataclass, field, replace

import numpy as np

from phototagger.plugin_api import Arrays, Ints, Snapshot, Suggester, SuggesterModel, Tick, no_tick, unpack
from phototagger_plugins.pmf_svn.company import Company
from phototagger_plugins.pmf_svn.content import Content
from phototagger_plugins.pmf_svn.factors import Factors
from phototagger_plugins.pmf_svn.landmarks import Landmarks
from phototagger_plugins.pmf_svn.lessons import Lessons
from phototagger_plugins.pmf_svn.model import FactorModel, FullModel
from phototagger_plugins.pmf_svn.names import Names


@dataclass(frozen=True)
class PmfSvn(Suggester):
    """The defaults are ours. The paper's methods, and ours without them, are settings:

    plain PMF            content=False, pull=0
    PMF-VN               content=False, dissent=1
    the paper's PMF-SVN  content=False, dissent=0
    no factors           factors=0
    """

    factors: int = field(
        default=48, metadata={"help": "The rank of the factorisation; 0 for none.", "min": 0, "max": 512}
    )
    pull: float = field(
        default=4.0, metadata={"help": "How hard a photo's factors are drawn to its neighbours'.", "min": 0}
    )
    dissent: float = field(
        default=0.25,
        metadata={"help": "The weight of a look-alike neighbour whose keywords differ.", "min": 0, "max": 1},
    )
    content: bool = field(
        default=True, metadata={"help": "Learn from the pictures and the keywords' company, besides factors."}
    )
    names: bool = field(
        default=True, metadata={"help": "Let a keyword's name help while it has few examples."}
    )
    ridge: float = field(
        default=0.5,
        metadata={"help": "Higher values forgive more wrong keywords, and learn less detail.", "min": 0.01},
    )
    landmarks: int = field(
        default=3072,
        metadata={"help": "The most photos that others are compared with.", "min": 16, "max": 8192},
    )

    def fit(
        self, snapshot: Snapshot, tick: Tick = no_tick, previous: SuggesterModel | None = None
    ) -> FactorModel:
        photos, seed = snapshot.photos, snapshot.seed
        landmarks = Landmarks.choose(photos, self.landmarks, seed)
        factors = Factors.fit(
            landmarks, photos, self.factors, self.pull, self.dissent, seed, lambda share: tick(0.3 * share)
        )
        if not self.content:
            return FactorModel(landmarks, factors)
        content = Content.fit(landmarks, photos, self.ridge, lambda share: tick(0.3 + 0.5 * share))
        names = Names.fit(snapshot, self.names)
        decided = np.union1d(photos.tags.indices, photos.rejections.indices)
        lessons = Lessons.blank(landmarks, names).learn(
            landmarks, content, names, snapshot, decided, lambda share: tick(0.8 + 0.2 * share)
        )
        return FullModel(landmarks, factors, content, names, lessons, Company.fit(photos))

    def update(
        self, model: SuggesterModel, snapshot: Snapshot, tags: Ints, tick: Tick = no_tick
    ) -> FactorModel:
        assert isinstance(model, FactorModel)
        model = replace(model, factors=model.factors.updated(model.landmarks, snapshot.photos, tags))
        if not isinstance(model, FullModel):
            return model
        lessons = model.lessons.learn(model.landmarks, model.content, model.names, snapshot, tags, tick)
        return replace(model, lessons=lessons, company=model.company.updated(snapshot.photos))

    def restore(self, arrays: Arrays) -> FactorModel:
        return unpack(FullModel if self.content else FactorModel, arrays)
