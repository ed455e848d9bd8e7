"""The XMP fields in which photo programs keep keywords: reading them all, and keeping them all in step."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from lxml import etree

from phototagger import names
from phototagger.errors import UnreadableFile
from phototagger.media.keywords import Keywords, distinct, folded_levels, is_copy, is_hidden, may_be_copy
from phototagger.media.xmp import Element, Packet, parse_xml

SUBJECT = "dc:subject"
REMOVED = "phototagger:removed"
_WRITTEN = "phototagger:written"
_HIERARCHY = "lr:hierarchicalSubject"
_CATEGORIES = "acdsee:categories"
_BAR_FIELDS = (_HIERARCHY, "mediapro:CatalogSets", "expressionmedia:CatalogSets")
_SLASH_FIELDS = ("digiKam:TagsList", "MicrosoftPhoto:LastKeywordXMP")
# Copies that a program makes for itself: kept current, but not read.
_SLASH_COPIES = ("MicrosoftPhoto:LastKeywordIPTC",)
_FLAT_COPIES = ("lr:weightedFlatSubject", "acdsee:keywords")
_ALWAYS_WRITTEN = {SUBJECT: "Bag", _HIERARCHY: "Bag", "digiKam:TagsList": "Seq"}


def read_keywords(
    packets: Sequence[Packet], iptc: Iterable[str] = (), windows: Iterable[str] = ()
) -> Keywords:
    """One file's keywords, from its XMP, its IPTC and its XPKeywords."""

    def entries(*fields: str) -> list[str]:
        return [entry for field in fields for packet in packets for entry in packet.values(field)]

    paths = entries(*_BAR_FIELDS) + [path for text in entries(_CATEGORIES) for path in _assigned(text)]
    # In these a slash may be part of a name, as in AC/DC, which only the fields above can tell.
    known = set(map(_slash_key, paths))
    paths += [_from_slashes(entry) for entry in entries(*_SLASH_FIELDS) if _slash_key(entry) not in known]
    if deleted := _deleted_elsewhere(entries(_WRITTEN), entries(_HIERARCHY), entries(SUBJECT)):
        paths = [path for path in paths if names.fold(names.tidy(path)) not in deleted]

    exact = distinct([*entries(SUBJECT), *windows])
    originals = {*exact, *(level for path in distinct(paths) for level in names.levels(path))}
    legacy = [word for word in distinct(iptc) if not (may_be_copy(word) and is_copy(word, originals))]
    words = distinct([*exact, *legacy])

    found = distinct(paths + [word for word in words if names.SEPARATOR in word])
    taken = folded_levels(found)
    flat = tuple(word for word in words if names.SEPARATOR not in word and names.fold(word) not in taken)
    inexact = tuple(word for word in flat if word not in originals and may_be_copy(word))
    return Keywords(found, flat, distinct(entries(REMOVED)), inexact)


def write_keywords(packet: Packet, wanted: Collection[str], removed: Collection[str]) -> None:
    """Make every field say `wanted`, and the record of removals say `removed`, with the smallest edit."""
    paths = sorted(distinct(wanted), key=names.fold)
    before = read_keywords([packet]).paths
    for field in _BAR_FIELDS:
        _update(packet, field, paths, names.tidy)
    slashed = [path.replace(names.SEPARATOR, "/") for path in paths]
    for field in _SLASH_FIELDS + _SLASH_COPIES:
        _update(packet, field, slashed, _from_slashes)

    # Some programs list a path's parents among the flat words and some don't: old paths stay as they were.
    old = set(map(names.fold, before))
    words = [
        word
        for path in paths
        for word in ([names.leaf(path)] if names.fold(path) in old else names.levels(path))
    ]
    allowed = [word for path in (*paths, *filter(is_hidden, before)) for word in (path, *names.levels(path))]
    for field in (SUBJECT, *_FLAT_COPIES):
        _update(packet, field, words, names.tidy, allowed)

    if _CATEGORIES in packet:
        _update_categories(packet, paths)
    _record(packet, REMOVED, distinct(removed))
    # darktable cuts a keyword at its comma, which must not pass for a deletion.
    _record(packet, _WRITTEN, [path for path in paths if "," not in path])


def _deleted_elsewhere(written: list[str], hierarchy: list[str], subject: list[str]) -> set[str]:
    """The folded paths that we wrote and that another program has since taken out.

    Lightroom and darktable edit only their own two fields. Our copies in the others would bring these back.
    """
    if not written:
        return set()
    paths = distinct(hierarchy)
    listed = set(map(names.fold, paths))
    loose = set(map(names.fold, distinct(subject))) - folded_levels(paths)
    gone = [
        path
        for path in map(names.fold, distinct(written))
        if path not in listed and names.leaf(path) not in loose
    ]
    return {*gone, *map(_slash_key, gone)} - listed


def _record(packet: Packet, field: str, paths: Collection[str]) -> None:
    if not paths:
        packet.discard(field)
    elif set(packet.values(field)) != set(paths):
        packet.edit_list(field, lambda _: None, sorted(paths))


def _update(
    packet: Packet, field: str, needed: list[str], as_path: Callable[[str], str], allowed: Sequence[str] = ()
) -> None:
    """Add what the field lacks of `needed`. Of its other entries only `allowed` and hidden ones stay."""
    if field not in packet and field not in _ALWAYS_WRITTEN:
        return

    def key(entry: str) -> str:
        return names.fold(as_path(entry))

    known = [*needed, *allowed]
    exact, spellings = set(map(as_path, known)), {key(entry): entry for entry in reversed(known)}

    def change(entry: str) -> str | None:
        path = as_path(entry)
        return entry if path in exact or is_hidden(path) else spellings.get(names.fold(path))

    present = set(map(key, packet.values(field)))
    missing = [spellings[folded] for folded in dict.fromkeys(map(key, needed)) if folded not in present]
    packet.edit_list(field, change, missing, _ALWAYS_WRITTEN.get(field, "Bag"))


def _slash_key(entry: str) -> str:
    return names.fold(_from_slashes(entry))


def _from_slashes(entry: str) -> str:
    return names.tidy(entry.replace("/", names.SEPARATOR))


def _assigned(categories: str) -> list[str]:
    """The paths in ACDSee's field, which is XML inside a string."""

    def below(parent: Element, trail: str) -> Iterator[str]:
        for category in parent.iterchildren("Category"):
            path = trail + names.SEPARATOR + (category.text or "")
            if category.get("Assigned") == "1":
                yield path
            yield from below(category, path)

    try:
        return list(below(parse_xml(categories.strip().encode()), ""))
    except UnreadableFile:
        return []  # digiKam doesn't escape "&" here, and has the same keywords in its own field


def _update_categories(packet: Packet, paths: list[str]) -> None:
    old = distinct(path for text in packet.values(_CATEGORIES) for path in _assigned(text))
    new = [*paths, *filter(is_hidden, old)]
    if new and set(new) == set(old):
        return
    nodes = {"": etree.Element("Categories")}
    for path in new:
        for step in names.lineage(path):
            if step not in nodes:
                node = etree.SubElement(nodes[names.parent(step)], "Category", Assigned="0")
                node.text = names.leaf(step)
                nodes[step] = node
        nodes[path].set("Assigned", "1")
    packet.set_text(_CATEGORIES, etree.tostring(nodes[""], encoding="unicode"))
