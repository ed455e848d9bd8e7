"""Small made-up libraries in which the right answers are known."""

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Block, Ints, Origin, Photos, Snapshot, unit

SUBJECTS = 4
PARENT, UNUSED = SUBJECTS + 1, SUBJECTS + 2


def subjects(rows: Ints) -> Ints:
    """The tag, from 1 to 4, that fits the photo in each row."""
    return 1 + rows % SUBJECTS


def make_snapshot(photos: int = 120, tagged: int = 80, seed: int = 0) -> Snapshot:
    """Photos of four subjects, of which the first `tagged` have their tag, and some a rejection.

    As in a real library, row 0 and column 0 are empty. Tags 1 and 2 have the parent 5, and nothing has
    tag 6. There is a block "colours" of raw measurements, and a block "subjects" that also knows names.
    """
    chance, rows = np.random.default_rng(seed), np.arange(photos + 1)
    present, subject = rows > 0, subjects(rows)
    palettes, meanings = chance.random((UNUSED + 1, 12)), unit(chance.normal(size=(UNUSED + 1, 16)))
    noise = chance.random((len(rows), 28))  # drawn last and by row, so that a larger library only appends
    colours = palettes[subject] + 0.3 * noise[:, :12]
    pictures = unit(meanings[subject] + 0.35 * (noise[:, 12:] - 0.5))
    tags, rejections = np.zeros((2, len(rows), UNUSED + 1), np.int8)
    known = rows[1 : tagged + 1]
    tags[known, subject[known]] = Origin.TYPED
    tags[:, PARENT] = tags[:, 1:3].max(axis=1)
    rejections[known[2::5], subjects(known[2::5] + 1)] = 1
    blocks = {
        "colours": Block(colours.astype(np.float32), present, "look", (8, 4)),
        "subjects": Block(pictures.astype(np.float32), present, "subject"),
    }
    shoot = np.where(present, rows // 10, -1)
    time = np.where(rows % 7 > 0, shoot * 86400.0 + rows * 60, np.nan)
    nowhere = np.full((len(rows), 2), np.nan)
    return Snapshot(
        Photos(rows, blocks, csr_array(tags), csr_array(rejections), shoot, shoot.copy(), time, nowhere),
        parents=np.array([-1, PARENT, PARENT, -1, -1, -1, -1]),
        names={"subjects": Block(meanings.astype(np.float32), np.arange(UNUSED + 1) > 0, "subject")},
        seed=seed,
    )
