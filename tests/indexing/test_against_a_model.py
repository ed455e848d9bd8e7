"""Edits, undo, outside edits, moves, writes and rescans in any order, against sets of words."""

import itertools
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from phototagger import Library
from phototagger.media.keywords import combine
from phototagger.media.sidecar import read_sidecar
from tests.helpers import make_photo, make_sidecar, sidecar_of

WORDS = st.sampled_from(["a", "b", "Birds|Tern"])
PHOTOS = st.integers(0, 2)
HAS = ("file", "typed", "accepted")


@dataclass
class Model:
    path: Path
    states: dict = field(default_factory=dict)
    on_disk: set | None = None
    """None while there is no sidecar."""
    last_read: set = field(default_factory=set)
    was_there: bool = False
    moved: bool = False

    @property
    def tags(self):
        return {word for word, state in self.states.items() if state in HAS}

    @property
    def is_unwritten(self):
        return self.tags != (self.last_read if self.was_there else set())

    def read(self):
        self.was_there, self.moved = self.on_disk is not None, False
        if self.was_there:
            self.states |= dict.fromkeys(self.on_disk - self.last_read - self.tags, "file")
            self.states |= dict.fromkeys((self.last_read - self.on_disk) & self.tags)
            self.last_read = set(self.on_disk)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp()).resolve()
        self.models = [Model(make_photo(self.home / f"photos/{n}.jpg")) for n in range(3)]
        self.library = Library.open(self.home / "library", features=["classic"])
        self.library.index(self.home / "photos")
        self.photos = [self.library.photo(model.path) for model in self.models]
        self.done, self.undone, self.names = [], [], itertools.count(10)

    def teardown(self):
        self.library.close()
        shutil.rmtree(self.home)

    @rule(verb=st.sampled_from(["add_tag", "accept", "remove_tag", "reject"]), word=WORDS, n=PHOTOS)
    def decide(self, verb, word, n):
        getattr(self.library, verb)(word, self.photos[n])
        old = self.models[n].states.get(word)
        new = {
            "add_tag": old if old in HAS else "typed",
            "accept": old if old in HAS else "accepted",
            "remove_tag": "rejected" if old in ("accepted", "rejected") else None,
            "reject": "rejected",
        }[verb]
        if new != old:
            self.models[n].states[word] = new
            self.done.append((n, word, old, new))
            self.undone.clear()

    @rule(forwards=st.booleans())
    def travel(self, forwards):
        source, target = (self.undone, self.done) if forwards else (self.done, self.undone)
        assert bool(self.library.redo() if forwards else self.library.undo()) == bool(source)
        if source:
            n, word, old, new = source.pop()
            target.append((n, word, new, old))
            if self.models[n].states.get(word) == new:
                self.models[n].states[word] = old

    @rule(n=PHOTOS, words=st.none() | st.sets(WORDS))
    def edit_outside(self, n, words):
        self.models[n].on_disk = words
        sidecar_of(self.models[n].path).unlink(missing_ok=True)
        if words is not None:
            make_sidecar(self.models[n].path, sorted(words))

    @rule(n=PHOTOS, folder=st.sampled_from([".", "x", "y"]))
    def move(self, n, folder):
        model, path = self.models[n], self.home / "photos" / folder / f"{next(self.names)}.jpg"
        path.parent.mkdir(exist_ok=True)
        if model.on_disk is not None:
            sidecar_of(model.path).rename(sidecar_of(path))
        model.path, model.moved = model.path.rename(path), True

    @rule()
    def rescan(self):
        assert not self.library.index().problems
        for model in self.models:
            model.read()
        assert {photo.path for photo in self.library.photos("-offline")} == {m.path for m in self.models}

    @rule()
    def write(self):
        pending = [model for model in self.models if model.is_unwritten]
        assert len(self.library.write_keywords().problems) == sum(model.moved for model in pending)
        for model in (model for model in pending if not model.moved):
            model.read()
            if model.was_there or model.tags:
                model.on_disk, model.last_read, model.was_there = model.tags, model.tags, True
                assert set(combine([read_sidecar(sidecar_of(model.path)).keywords]).values()) == model.tags

    @rule()
    def restart(self):
        self.library.close()
        self.library = Library.open(self.home / "library", features=["classic"])

    @invariant()
    def agrees(self):
        assert [set(self.library.photo(photo).tags) for photo in self.photos] == [m.tags for m in self.models]
        assert self.library.status().unwritten == sum(model.is_unwritten for model in self.models)
        assert {k.path for k in self.library.keywords} >= set().union(*(m.tags for m in self.models))
        assert len(self.library.photos()) == len(self.models)


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=40, stateful_step_count=40)
