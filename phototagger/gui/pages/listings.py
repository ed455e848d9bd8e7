"""The library's answers as tiles. All of this runs on a worker."""

from threading import Event

import numpy as np

from phototagger import Library, Photo, PhotoList
from phototagger.gui import words
from phototagger.gui.session.view_state import Examples, Filter, Order
from phototagger.gui.tiles.tiles import Tiles

RANKED = 300  # photos shown for a description or an example


def similar(library: Library, examples: Examples, query: str, fold_bursts: bool) -> Tiles:
    like, unlike = library.photos_by_id(examples.like), library.photos_by_id(examples.unlike)
    return Tiles.of(library.similar(like, RANKED, unlike, examples.by, query=query, fold_bursts=fold_bursts))


def filtered(library: Library, wanted: Filter, order: Order, cancel: Event) -> Tiles:
    if wanted.description.strip():
        return Tiles.of(library.search(wanted.description, RANKED, query=wanted.query))
    if order.groups == "duplicates":
        found = library.duplicates(wanted.query, cancel=cancel)
        titles = [
            f"{len(each.photos):,} {'exact copies' if each.exact else 'versions of one picture'}"
            for each in found
        ]
        return _grouped([each.photos for each in found], titles, copies=True)
    if order.groups:
        runs = (library.bursts if order.groups == "bursts" else library.shoots)(wanted.query)
        runs = runs[:: -1 if order.descending else 1]
        firsts = library.photos_by_id(int(run.ids[0]) for run in runs)
        return _grouped(runs, [_title(first, len(run)) for first, run in zip(firsts, runs, strict=True)])
    return Tiles(library.photos(wanted.query, sort=order.sort, descending=order.descending).ids)


def _grouped(groups: list[PhotoList], titles: list[str], copies: bool = False) -> Tiles:
    if not groups:
        return Tiles()
    starts = np.cumsum([0, *map(len, groups[:-1])])
    return Tiles(np.concatenate([group.ids for group in groups]), starts, titles, copies=copies)


def _title(first: Photo, count: int) -> str:
    when = f"{words.day(first.taken)}, {first.taken:%H:%M}" if first.taken else "No date"
    return "  ·  ".join([when, words.path(first.path.parent.name), words.counted(count, "photo")])
