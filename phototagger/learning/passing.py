"""Tags typed in passing. Naming a trip on all its photos doesn't mean that none of them shows a bird."""

import numpy as np

from phototagger.plugin_api import Bools, Ints, Origin

WHOLE, SHOOT = 0.9, 20  # a tag on this share of a shoot of at least this size names the occasion
ENOUGH = 50  # keyworded photos, to show a habit
MOST = 4  # times as many photos as stay keyworded: past that, one tag for each shoot is the habit


def typed_in_passing(photo: Ints, tag: Ints, origin: Ints, shoot: Ints) -> Bools:
    """Which of these tags are on a photo whose keywording has only begun.

    That is one with no tag but the occasion, or with under half as many as the photos that came keyworded.
    """
    typed = origin == Origin.TYPED
    _, pair, together = np.unique(
        tag[typed].astype(np.int64) << 32 | shoot[photo[typed]], return_inverse=True, return_counts=True
    )
    size = np.bincount(shoot[shoot >= 0])[shoot[photo[typed]]]
    telling = np.ones(len(photo), bool)
    telling[typed] = (size < SHOOT) | (together[pair] < WHOLE * size)

    counts = np.bincount(photo[telling], minlength=len(shoot))
    came_keyworded, was_typed = (
        np.bincount(photo[which], minlength=len(shoot)) > 0 for which in (origin == Origin.FILE, typed)
    )
    habit = np.median(counts[came_keyworded]) if came_keyworded.sum() >= ENOUGH else 1
    begun = was_typed & ~came_keyworded & (counts < habit / 2)
    if ((came_keyworded | was_typed) & ~begun).sum() < max(ENOUGH, begun.sum() / MOST):
        return np.zeros(len(photo), bool)
    return np.asarray(typed & begun[photo])
