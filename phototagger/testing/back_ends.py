"""The checks for similarity back ends and suggesters."""

import io
from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from phototagger.errors import Cancelled
from phototagger.plugin_api import PROFILE, Block, Floats, Ints, Photos, PluginError, Snapshot
from phototagger.testing.checks import Checks, numbers, require, same, same_in_threads
from phototagger.testing.snapshots import PARENT, SUBJECTS, UNUSED, make_snapshot, subjects

EVERY, UNTAGGED = np.arange(1, 121), np.arange(81, 121)
TAGS = np.arange(1, PARENT + 1)
EASY = 0.8  # the share to get right, where guessing gets a quarter


class BackEndChecks(Checks):
    def __init__(self, back_end: Any) -> None:
        self._back_end = back_end

    @abstractmethod
    def _answers(self, model: Any, photos: Photos) -> Floats:
        """The model's checked output, with a row for each photo."""

    @cached_property
    def _model(self) -> Any:
        return self._back_end.fit(make_snapshot())

    def _usual(self, model: Any, rows: Ints = EVERY) -> Floats:
        return self._answers(model, make_snapshot().photos.take(rows))

    def _try(self, snapshot: Snapshot) -> None:
        model = self._stored(self._back_end.fit(snapshot))
        if len(snapshot.photos) > 1:
            self._answers(model, snapshot.photos.take(slice(1, None)))

    def _stored(self, model: Any) -> Any:
        file, arrays = io.BytesIO(), model.arrays()
        for name, array in arrays.items():
            require(isinstance(array, np.ndarray) and array.dtype != object, f"“{name}” isn't a plain array.")
            require(array.dtype.kind != "f" or np.isfinite(array).all(), f"“{name}” isn't finite.")
        np.savez(file, allow_pickle=False, **arrays)
        return self._back_end.restore(dict(np.load(io.BytesIO(file.getvalue()))))

    def check_is_repeatable(self) -> None:
        again = self._back_end.fit(make_snapshot())
        same(self._usual(self._model), self._usual(again), "Two fits differ. Take chance from snapshot.seed.")

    def check_survives_being_stored(self) -> None:
        same(self._usual(self._model), self._usual(self._stored(self._model)), "The restored model differs.")

    def check_treats_each_photo_alone(self) -> None:
        alone = np.concatenate([self._usual(self._model, EVERY[at : at + 1]) for at in range(0, 120, 17)])
        same(self._usual(self._model)[::17], alone, "A photo's result depends on the rest of its batch.")

    def check_leaves_its_input_alone(self) -> None:
        snapshot, photos = make_snapshot(), make_snapshot().photos.take(EVERY)
        before = _contents(snapshot.photos), _contents(photos)
        self._answers(self._back_end.fit(snapshot), photos)
        require(
            before == (_contents(snapshot.photos), _contents(photos)), "It changed the arrays it was given."
        )

    def check_works_in_threads(self) -> None:
        same_in_threads(lambda number: self._usual(self._model, EVERY[number::4]))

    def check_takes_photos_that_it_never_saw(self) -> None:
        later = make_snapshot(photos=150).photos.take(slice(121, None))
        self._answers(self._model, later)
        self._answers(self._model, replace(later, ids=np.full(len(later), -1)))

    def check_copes_with_tiny_libraries(self) -> None:
        for photos, tagged in [(1, 1), (2, 1), (3, 3), (40, 1)]:
            self._try(make_snapshot(photos, tagged))

    def check_copes_with_any_one_block(self) -> None:
        snapshot = make_snapshot()
        for name, block in snapshot.photos.blocks.items():
            names = {name: snapshot.names[name]} if name in snapshot.names else {}
            self._try(replace(snapshot, photos=replace(snapshot.photos, blocks={name: block}), names=names))

    def check_copes_with_identical_photos(self) -> None:
        snapshot = make_snapshot(30, 20)
        for block in snapshot.photos.blocks.values():
            block.rows[:] = block.rows[1]
        self._try(snapshot)

    def check_can_be_cancelled(self) -> None:
        def cancel(share: float) -> None:
            raise Cancelled

        shares: list[float] = []
        self._back_end.fit(make_snapshot(), shares.append)
        require(all(0 <= share <= 1 for share in shares), "tick() takes a share from 0 to 1.")
        try:
            self._back_end.fit(make_snapshot(), cancel)
        except Cancelled:
            return
        raise PluginError("fit() must call tick(), and let through what that raises.")


class SimilarityChecks(BackEndChecks):
    def _answers(self, model: Any, photos: Photos) -> Floats:
        rows = numbers(model.embed(photos), (len(photos), None), "embed()")
        require(rows.shape[1], "embed() must give at least one column.")
        for like, unlike in [(rows[:1], rows[:0]), (rows[:3], rows[-2:])]:
            numbers(model.score(rows, like, unlike), (len(rows),), "score()")
        return rows

    def check_finds_the_same_subject(self) -> None:
        rows = self._usual(self._model, UNTAGGED)
        scores = np.array([self._model.score(rows, row[None], rows[:0]) for row in rows])
        np.fill_diagonal(scores, -np.inf)
        right = np.mean(subjects(UNTAGGED[scores.argmax(axis=1)]) == subjects(UNTAGGED))
        require(right >= EASY, f"In an easy case, only {right:.0%} of the best matches were right.")

    def check_heeds_counter_examples(self) -> None:
        rows, shunned = self._usual(self._model, UNTAGGED), subjects(UNTAGGED) == subjects(UNTAGGED[1:2])
        before, after = (self._model.score(rows, rows[:1], unlike) for unlike in (rows[:0], rows[1:2]))
        change = after - before
        require(change[shunned].mean() < change[~shunned].mean(), "Photos like a counter-example must sink.")

    def check_copes_without_tags_or_photos(self) -> None:
        self._try(make_snapshot(30, 0))
        self._try(make_snapshot(0, 0))

    def check_copes_with_missing_blocks(self) -> None:
        snapshot = make_snapshot()
        profile = Block(
            snapshot.photos.tags.toarray().astype(np.float32), snapshot.photos.ids % 9 > 0, "subject"
        )
        photos = replace(snapshot.photos, blocks={**snapshot.photos.blocks, PROFILE: profile})
        model = self._back_end.fit(replace(snapshot, photos=photos))
        with_profile, without = self._answers(model, photos.take(EVERY)), self._usual(model)
        require(with_profile.shape == without.shape, "embed() must always give the same number of columns.")


class SuggesterChecks(BackEndChecks):
    def _answers(self, model: Any, photos: Photos) -> Floats:
        return numbers(model.score(photos, TAGS), (len(photos), len(TAGS)), "score()")

    def _require_learnt(self, model: Any) -> None:
        right = np.mean(TAGS[self._usual(model, UNTAGGED)[:, :SUBJECTS].argmax(axis=1)] == subjects(UNTAGGED))
        require(right >= EASY, f"In an easy case, only {right:.0%} of the first suggestions were right.")

    def check_learns_an_easy_case(self) -> None:
        self._require_learnt(self._model)

    def check_scores_any_choice_of_tags(self) -> None:
        photos, tags = make_snapshot().photos.take(EVERY), TAGS[1::2]
        some = numbers(self._model.score(photos, tags), (len(photos), len(tags)), "score()")
        same(self._usual(self._model)[:, 1::2], some, "A tag's scores depend on which others are asked for.")

    def check_starts_from_an_earlier_model(self) -> None:
        self._require_learnt(
            self._back_end.fit(make_snapshot(), previous=self._back_end.fit(make_snapshot(tagged=70)))
        )

    def check_gives_sound_evidence_and_explanations(self) -> None:
        photos = make_snapshot().photos
        scores, evidence = self._model.judge(photos.take(EVERY), TAGS)
        same(self._usual(self._model), scores, "judge() must give the scores of score().")
        numbers(evidence(np.array([0, 0, 7]), np.array([1, 2, 0])), (3, None), "The evidence of judge()")
        if (support := self._model.explain(photos.take(UNTAGGED[:1]), photos.take(EVERY[:20:4]))) is not None:
            numbers(support, (5,), "explain()")

    def check_updates_into_a_new_model(self) -> None:
        """The library has gained photos, and a tag has gained its first examples."""
        before, later = self._usual(self._model), make_snapshot(photos=130)
        tags = later.photos.tags.toarray()
        tags[:, UNUSED] = tags[:, 3]
        later = replace(later, photos=replace(later.photos, tags=csr_array(tags)))
        if (updated := self._back_end.update(self._model, later, np.array([UNUSED]))) is not None:
            numbers(
                updated.score(later.photos.take(UNTAGGED), np.array([UNUSED])), (len(UNTAGGED), 1), "score()"
            )
        same(before, self._usual(self._model), "update() changed the old model, which is still in use.")


def _contents(photos: Photos) -> list[bytes]:
    arrays: list[Any] = [photos.ids, photos.shoot, photos.folder, photos.time, photos.position]
    arrays += [photos.tags.toarray(), photos.rejections.toarray()]
    arrays += [array for block in photos.blocks.values() for array in (block.rows, block.present)]
    return [array.tobytes() for array in arrays]
