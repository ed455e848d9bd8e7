"""A generated library whose photos show known subjects."""

from dataclasses import replace

import numpy as np

from phototagger.catalog.mirror import REJECTED, DecisionColumns, PhotoColumns, State, TagColumns
from phototagger.learning.view import View
from phototagger.plugin_api import Block, Origin, unit

WIDTH = 48


class World:
    """Photo n shows subject n % subjects. Tag n is named after subject n; later tags are private."""

    def __init__(self, photos=240, subjects=6, tags=12, noise=0.1, named=False, seed=0):
        chance = np.random.default_rng(seed)
        self.names = unit(chance.standard_normal((tags, WIDTH), np.float32))
        self.subject = np.arange(photos) % subjects
        self.rows = unit(
            self.names[self.subject] + noise * chance.standard_normal((photos, WIDTH), np.float32)
        )
        self.present = np.ones(photos, bool)
        self.columns = PhotoColumns(
            np.ones(photos, bool),
            np.arange(1, photos + 1),
            np.zeros(photos, np.int32),
            np.full(photos, np.nan),
            np.full((photos, 2), np.nan),
        )
        self.parents, self.offerable = np.full(tags, -1, np.int32), np.ones(tags, bool)
        self.states = np.zeros((photos, tags), np.int8)
        self.named, self.version = named, "1"

    def showing(self, subject):
        return np.flatnonzero(self.subject == subject)

    def keyword(self, photos):
        """Give each photo the tag of its subject."""
        self.states[photos, self.subject[photos]] = Origin.TYPED
        return self

    def tag(self, tag, photos, origin=Origin.TYPED):
        self.states[photos, tag] = origin

    def accept(self, tag, photos):
        self.tag(tag, photos, Origin.ACCEPTED)

    def reject(self, tag, photos):
        self.tag(tag, photos, REJECTED)

    def set(self, **columns):
        self.columns = replace(self.columns, **columns)

    def view(self, photos=None, tags=None):
        """Of the first so many photos and tags."""
        tag, photo = np.nonzero(self.states[:photos, :tags].T)
        parents = self.parents[:tags].copy()
        every = np.ones(len(parents), bool)
        state = State(
            1,
            PhotoColumns(*(column[:photos] for column in vars(self.columns).values())),
            TagColumns(np.arange(len(parents)).astype(str).astype(object), parents, every, every),
            DecisionColumns(photo, tag, self.states[photo, tag], np.ones(len(tag), int)),
        )
        blocks = {"made": Block(self.rows[:photos].copy(), self.present[:photos].copy(), "subject")}
        # A real model's text lies far from its pictures: a good match has a cosine of about 0.17.
        names = {"made": Block(0.2 * self.names[:tags], every, "subject")} if self.named else {}
        return View(state, blocks, names, {"made": self.version}, self.offerable[:tags].copy())
