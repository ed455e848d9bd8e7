"""All that a training leaves behind, and its form on disk."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phototagger.learning.suggesting.calibration import Calibration
from phototagger.learning.suggesting.news import Record
from phototagger.learning.suggesting.predictor import Predictor
from phototagger.learning.suggesting.scored import Scored
from phototagger.learning.view import View
from phototagger.plugin_api import Arrays, Floats, Ints, PluginError, Suggester, pack, unpack


@dataclass(frozen=True)
class Trained:
    predictor: Predictor
    versions: dict[str, str]
    record: Record
    confident: Scored
    """Each photo's best suggestions, sorted by tag."""
    audit: Scored
    profile_tags: Ints
    profile_axes: Floats
    basis: str
    """Names the full fit."""
    learnt_at: float

    def fits(self, view: View) -> bool:
        """Whether the view has the same features, and all its rows: a restored backup may have fewer."""
        photos, tags = self.record.decisions.shape
        grown = len(view.state.photos.alive) >= photos and len(view.state.tags.parent) >= tags
        return grown and self.versions.items() <= view.versions.items()

    def arrays(self) -> Arrays:
        model = self.predictor.model
        parts = {
            "model": _checked(model.arrays()) if model else {},
            "calibration": pack(self.predictor.calibration),
            "record": pack(self.record),
            "confident": self.confident._asdict(),
            "audit": self.audit._asdict(),
        }
        return {f"{part}/{key}": array for part, arrays in parts.items() for key, array in arrays.items()} | {
            "taught": self.predictor.taught,
            "gains": self.predictor.gains,
            "learnt": np.array(model is not None),
            "versions": np.array(list(self.versions.items()), str),
            **{
                name: np.asarray(getattr(self, name))
                for name in ("profile_tags", "profile_axes", "basis", "learnt_at")
            },
        }

    @classmethod
    def restore(cls, arrays: Arrays, suggester: Suggester) -> Self:
        def part(name: str) -> Arrays:
            return {
                key.partition("/")[2]: array for key, array in arrays.items() if key.startswith(f"{name}/")
            }

        model = suggester.restore(part("model")) if arrays["learnt"] else None
        return cls(
            Predictor(model, arrays["taught"], unpack(Calibration, part("calibration")), arrays["gains"]),
            dict(arrays["versions"].tolist()),
            unpack(Record, part("record")),
            Scored(**part("confident")),
            Scored(**part("audit")),
            arrays["profile_tags"],
            arrays["profile_axes"],
            arrays["basis"].item(),
            arrays["learnt_at"].item(),
        )


def _checked(arrays: Arrays) -> Arrays:
    for name, array in arrays.items():
        if array.dtype.kind == "O" or (array.dtype.kind == "f" and not np.isfinite(array).all()):
            raise PluginError(f"Its model's array “{name}” holds more than finite numbers and text.")
    return arrays
