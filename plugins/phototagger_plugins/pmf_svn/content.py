"""The content term: kernel ridge regression from what a photo looks like to each tag."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Floats, Photos, Tick, keyworded, slices
from phototagger_plugins.pmf_svn.landmarks import Landmarks
from phototagger_plugins.pmf_svn.sparse import ones

JITTER = 1e-3  # identical landmarks would make the system singular
# Five photos of dogs, and nothing else, would suggest that everything is a bit of a dog.
STRANGERS, BACKGROUND = 512, 0.12  # so some other photos count as a "no", of up to this weight
FADING = 25  # keyworded photos that halve it


@dataclass(frozen=True)
class Content:
    """The regression over the keyworded photos, for which every tag is a yes or a no."""

    weights: Floats
    """(tags, landmarks)"""
    root: Floats
    """(landmarks, landmarks): `kernel @ root` has the posterior covariance as its dot products."""
    say: Floats
    """By id: the weight of a photo's answers."""
    leverage: Floats
    """By id: the share of a photo's prediction that comes from its own answers."""
    fitted: csr_array
    """(tags, ids): the answers that it was given."""

    @classmethod
    def fit(cls, landmarks: Landmarks, photos: Photos, ridge: float, tick: Tick) -> Self:
        """Minimise |K w - y|^2 + ridge w' K_LL w, where K is the photos' likeness to the landmarks."""
        chosen = keyworded(photos)
        fitted = ones(photos.tags.multiply(chosen[:, None]).tocsr())
        say = chosen.astype(np.float32)
        strangers = landmarks.ids[landmarks.voters :][-STRANGERS:]
        say[strangers] = BACKGROUND * len(strangers) / STRANGERS / (1 + chosen.sum() / FADING)
        rows, size = np.flatnonzero(say), len(landmarks.ids)
        system = (ridge * landmarks.kernel(landmarks.points)).astype(np.float64)
        system[np.diag_indices(size)] += JITTER
        for part in slices(len(rows), 1024, lambda share: tick(share / 2)):
            kernel = landmarks.see(photos, rows[part]).kernel * np.sqrt(
                say[rows[part], None], dtype=np.float64
            )
            system += kernel.T @ kernel
        root = _inverse(np.linalg.cholesky(system)).T.astype(np.float32)
        del system
        weights, leverage = np.zeros((fitted.shape[1], size), np.float32), np.zeros(len(photos), np.float32)
        for part in slices(len(rows), 1024, lambda share: tick(0.5 + share / 2)):
            whitened = landmarks.see(photos, rows[part]).kernel @ root
            leverage[rows[part]] = np.minimum(
                say[rows[part]] * np.einsum("ij,ij->i", whitened, whitened), 0.99
            )
            answers = fitted[rows[part]]
            tags = np.unique(answers.indices)
            weights[tags] += answers[:, tags].T @ whitened
        for part in slices(len(weights), 1024):
            weights[part] = weights[part] @ root.T
        return cls(weights, root, say, leverage, fitted.T.tocsr())

    def weights_of(self, tag: int) -> Floats:
        weights: Floats = (
            self.weights[tag] if tag < len(self.weights) else np.zeros(len(self.root), np.float32)
        )
        return weights

    def observe(self, tag: int, kernel: Floats, targets: Floats, strengths: Floats) -> tuple[Floats, Floats]:
        """Add weighted observations of one tag, exactly, by the Woodbury identity.

        Returns the tag's new weights, and how much each observation adds to its own prediction.
        """
        whitened = kernel @ self.root
        covariance = (whitened @ whitened.T).astype(np.float64)
        precision = np.linalg.inv(covariance + np.diag(1 / strengths))
        pulls = precision @ (targets - kernel @ self.weights_of(tag))
        weights = self.weights_of(tag) + self.root @ (pulls.astype(np.float32) @ whitened)
        return weights, pulls * (1 / np.diag(precision) - 1 / strengths)


def _inverse(lower: Floats) -> Floats:
    """Of a triangular matrix, by halves: SciPy's routine would hold the interpreter lock throughout."""
    if len(lower) <= 256:
        return np.linalg.inv(lower)
    half = len(lower) // 2
    lower[:half, :half], lower[half:, half:] = _inverse(lower[:half, :half]), _inverse(lower[half:, half:])
    lower[half:, :half] = -lower[half:, half:] @ lower[half:, :half] @ lower[:half, :half]
    return lower
