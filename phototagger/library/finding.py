"""Finding photos by example, by description, and in groups."""

from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from phototagger.catalog import photos
from phototagger.errors import BadInput, Unavailable
from phototagger.jobs import OnProgress, Task
from phototagger.learning import groups
from phototagger.learning.search import Ranked, search
from phototagger.learning.view import View
from phototagger.library import pictures
from phototagger.library.folding import Tile, check_top, tiles
from phototagger.library.parts import Face, PhotoRefs, mask, several
from phototagger.library.photo_list import PhotoList
from phototagger.plugin_api import Ints, Photos
from phototagger.values import Match, Photo

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_EXAMPLES = 500
MAX_DESCRIPTION = 1000


class Duplicates(NamedTuple):
    photos: PhotoList
    exact: bool
    """The very same pixels, as opposed to an export, a resize or a light edit."""


class Finding(Face):
    def similar(
        self,
        paths: PhotoRefs,
        top: int = 50,
        unlike: PhotoRefs = (),
        by: Literal["subject", "look"] = "subject",
        *,
        query: str = "",
        exclude: PhotoRefs = (),
        fold_bursts: bool = False,
    ) -> list[Match]:
        """Photos like the examples and not like `unlike`. Both are left out, and may be outside files."""
        if by not in ("subject", "look"):
            raise BadInput(f"Photos are compared by “subject” or by “look”, not by “{by}”.")
        view = self._parts.corpus.view()
        like, not_like = self._examples(view, paths), self._examples(view, unlike)
        allowed = self._parts.allowed(view, query, exclude)
        examples = np.concatenate([like.ids, not_like.ids])
        allowed = (view.state.photos.alive if allowed is None else allowed) & ~mask(
            view, examples[examples >= 0]
        )
        likeness = self._parts.engines().likeness

        def rank(count: int) -> Ranked:
            return likeness.similar(view, like, not_like, count, by, allowed)

        return _matches(tiles(self._parts, view, rank, top, allowed if fold_bursts else None))

    @property
    def can_search(self) -> bool:
        """Whether an extractor that knows text is in use."""
        return any(source.knows_text for source in self._parts.extractors.in_use())

    def search(self, text: str, top: int = 50, *, query: str = "", exclude: PhotoRefs = ()) -> list[Match]:
        """Photos that fit a description, in any language that the model knows."""
        check_top(top)
        if not text.strip() or len(text) > MAX_DESCRIPTION:
            raise BadInput(f"A description needs some words, and at most {MAX_DESCRIPTION} characters.")
        source = next((source for source in self._parts.extractors.in_use() if source.knows_text), None)
        if source is None:
            raise Unavailable(
                "Searching by description needs the siglip2 features. "
                "To get their model, run: phototagger model download"
            )
        row, view = source.of_texts([text.encode(errors="replace").decode()])[0], self._parts.corpus.view()
        allowed = self._parts.allowed(view, query, exclude)
        return _matches(
            tiles(self._parts, view, lambda n: search(view.blocks[source.name], row, n, allowed), top)
        )

    def shoots(self, query: str = "") -> list[PhotoList]:
        """The photos by folder, split at long gaps in capture time; earliest first."""
        return self._grouped(query, lambda view, ids: view.photos.shoot[ids], least=1)

    def bursts(self, query: str = "") -> list[PhotoList]:
        """Runs of two or more photos taken moments apart that look alike; earliest first."""
        likeness = self._parts.engines().likeness
        return self._grouped(
            query, lambda view, ids: groups.bursts(view, likeness.fingerprints(view), ids), least=2
        )

    def duplicates(
        self, query: str = "", progress: OnProgress | None = None, cancel: Event | None = None
    ) -> list[Duplicates]:
        view, task = self._parts.corpus.view(), Task(progress, cancel)
        prints = self._parts.engines().likeness.fingerprints(view, task.tick("Comparing photos", 0, 0))
        found = groups.duplicates(view, prints, self._parts.allowed(view, query), task)
        return [Duplicates(self._parts.photo_list(each.photos), each.exact) for each in found]

    def _grouped(self, query: str, number: Callable[[View, Ints], Ints], least: int) -> list[PhotoList]:
        ids = self._parts.matching(query, photos.order_by("date", descending=False))
        if not len(ids):
            return []
        _, first, member, size = np.unique(
            number(self._parts.corpus.view(), ids), return_index=True, return_inverse=True, return_counts=True
        )
        runs = np.split(
            ids[np.argsort(first[member], kind="stable")], np.cumsum(size[np.argsort(first)])[:-1]
        )
        return [self._parts.photo_list(run) for run in runs if len(run) >= least]

    def _examples(self, view: View, refs: PhotoRefs) -> Photos:
        """A large selection is represented by photos spread evenly through it."""
        listed = refs if isinstance(refs, PhotoList) else several(refs)
        inside, outside = [], list["Image"]()
        with self._parts.database.read() as session:
            for ref in listed[:: -(-len(listed) // MAX_EXAMPLES) or 1]:
                if photo := ref.id if isinstance(ref, Photo) else photos.find(session, ref):
                    inside.append(photo)
                elif not isinstance(ref, Photo):
                    outside.append(pictures.thumbnail_of_file(Path(ref)))
        ids = np.array([photo for photo in inside if photo < len(view.state.photos.alive)], np.intp)
        if not outside:
            return view.photos.take(ids)
        sources = [source for source in self._parts.extractors.in_use() if source.name in view.blocks]
        return view.with_strangers(
            ids, len(outside), {source.name: source.of_images(outside) for source in sources}
        )


def _matches(found: list[Tile]) -> list[Match]:
    return [Match(tile.photo, tile.score, tile.burst) for tile in found]
