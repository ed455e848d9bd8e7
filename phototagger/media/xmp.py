"""An XMP packet as an XML tree. Edits touch one property and leave all else as it was."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from phototagger.errors import UnreadableFile

Element = etree._Element

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LISTS = (_RDF + "Bag", _RDF + "Seq", _RDF + "Alt")
_SLIPS = ("NS_ERR_UNDEFINED_NAMESPACE", "WAR_NS_URI", "ERR_ATTRIBUTE_REDEFINED", "ERR_DOCUMENT_END")
_BLANK = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
 </rdf:RDF>
</x:xmpmeta>"""
_HEADER = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'.encode()
_TRAILER = b'\n<?xpacket end="w"?>'

NAMESPACES = {
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "expressionmedia": "http://ns.microsoft.com/expressionmedia/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "phototagger": "urn:phototagger:xmp:1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}
# Some writers leave out the last slash.
_PREFIXES = {"{" + form: prefix for prefix, uri in NAMESPACES.items() for form in (uri, uri[:-1])}


class _Attribute(NamedTuple):
    """A property in XMP's short form."""

    owner: Element
    key: str


def parse_xml(data: bytes, *, huge: bool = False, lenient: bool = False) -> Element:
    """`lenient` passes over the slips of sloppy writers that leave every text whole."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, strip_cdata=False, huge_tree=huge, recover=lenient
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"Its XMP is not well-formed XML: {error.msg}.") from error
    if lenient and (root is None or any(e.type_name not in _SLIPS for e in parser.error_log)):
        raise UnreadableFile("Its XMP is not well-formed XML.")
    if root.getroottree().docinfo.internalDTD is not None:
        raise UnreadableFile("Its XMP has a DOCTYPE, which XMP doesn't allow.")
    return root


class Packet:
    """Properties are named as in "dc:subject": by the prefixes of `NAMESPACES`, not the file's own."""

    def __init__(self, data: bytes = _BLANK, *, lenient: bool = False) -> None:
        self._root = parse_xml(data.lstrip(), huge=True, lenient=lenient)  # masks can be megabytes of text
        self._declared = b"<?xml" in data[:16]
        self._graphs = list(self._root.iter(_RDF + "RDF"))
        if not self._graphs and etree.QName(self._root).localname not in ("xmpmeta", "xapmeta"):
            raise UnreadableFile("It is XML, but not XMP.")
        self._properties: dict[str, list[Element | _Attribute]] = {}
        for description in self._descriptions():
            for key in map(str, description.attrib):
                self._note(key, _Attribute(description, key))
            for child in description.iterchildren("*"):
                self._note(child.tag, child)

    def __contains__(self, name: str) -> bool:
        return name in self._properties

    def values(self, name: str) -> list[str]:
        """The entries of a list. A plain value counts as a list of one."""
        found: list[str] = []
        for place in self._properties.get(name, ()):
            if isinstance(place, _Attribute):
                found.append(place.owner.get(place.key, ""))
            elif (container := _container(place)) is not None:
                found += map(_value, container.iterchildren(_RDF + "li"))
            else:
                found.append(_value(place))
        return found

    def text(self, name: str) -> str:
        return next(iter(self.values(name)), "").strip()

    def set_text(self, name: str, text: str) -> None:
        """Replace the value of a property that is there."""
        for place in self._properties[name]:
            if isinstance(place, _Attribute):
                place.owner.set(place.key, text)
            else:
                del place[:]
                place.text = text

    def edit_list(
        self, name: str, change: Callable[[str], str | None], add: Iterable[str], kind: str = "Bag"
    ) -> None:
        """Pass each entry through `change`, where None drops it, then append. A new list is a `kind`."""
        add = list(add)
        if name not in self and not add:
            return
        places = self._properties.get(name) or [self._new_property(name)]
        elements = [_as_element(place) for place in places]
        self._properties[name] = list(elements)
        containers = [_as_list(element, kind) for element in elements]
        for container in containers:
            for item in list(container.iterchildren(_RDF + "li")):
                if (text := change(_value(item))) is None:
                    _remove(item)
                elif text != _value(item):
                    del item[:]
                    item.attrib.clear()
                    item.text = text
        for text in add:
            _append(containers[0], _RDF + "li").text = text

    def discard(self, name: str) -> None:
        for place in self._properties.pop(name, ()):
            _remove(_as_element(place))

    def as_sidecar(self) -> bytes:
        """Always UTF-8, which every program reads."""
        before = reversed(list(self._root.itersiblings(preceding=True)))
        lines = [b'<?xml version="1.0" encoding="UTF-8"?>'] if self._declared else []
        lines += map(_serialise, (*before, self._root, *self._root.itersiblings()))
        return b"\n".join(lines) + b"\n"

    def as_embedded(self, size: int = 0) -> bytes:
        """In the wrapper that marks it inside a photo, padded to `size` bytes if it is smaller."""
        return (_HEADER + _serialise(self._root)).ljust(size - len(_TRAILER)) + _TRAILER

    def _descriptions(self) -> Iterator[Element]:
        """Only the top ones: nested descriptions are about other things, such as a composite's sources."""
        for graph in self._graphs:
            yield from graph.iterchildren("*")

    def _note(self, tag: str, place: Element | _Attribute) -> None:
        namespace, _, local = tag.partition("}")
        if prefix := _PREFIXES.get(namespace):
            self._properties.setdefault(f"{prefix}:{local}", []).append(place)

    def _new_property(self, name: str) -> Element:
        if not self._graphs:
            self._graphs.append(_append(self._root, _RDF + "RDF", {"rdf": _RDF[1:-1]}))
        description = next(self._descriptions(), None)
        if description is None:
            description = _append(self._graphs[0], _RDF + "Description")
            description.set(_RDF + "about", "")
        prefix, _, local = name.partition(":")
        uri = NAMESPACES[prefix]
        return _append(description, f"{{{uri}}}{local}", {prefix: uri})


def _serialise(node: Element) -> bytes:
    return etree.tostring(node, encoding="utf-8", with_tail=False)


def _container(element: Element) -> Element | None:
    return next(element.iter(*_LISTS), None)


def _value(element: Element) -> str:
    """The text, which lies in rdf:value when it has qualifiers."""
    if len(element) == 0:
        return element.text or element.get(_RDF + "value", "")
    holder = next(element.iter(_RDF + "value"), element)
    return "".join([holder.text or "", *(child.tail or "" for child in holder)])


def _as_element(place: Element | _Attribute) -> Element:
    if not isinstance(place, _Attribute):
        return place
    element = _append(place.owner, place.key)
    element.text = place.owner.get(place.key)
    del place.owner.attrib[place.key]
    return element


def _as_list(element: Element, kind: str) -> Element:
    if (container := _container(element)) is not None:
        return container
    single = _value(element)
    del element[:]
    element.attrib.clear()
    container = _append(element, _RDF + kind)
    if single.strip():
        _append(container, _RDF + "li").text = single
    return container


def _append(parent: Element, tag: str, namespaces: dict[str, str] | None = None) -> Element:
    """Add a last child, indented like its siblings."""
    if len(parent):
        last = parent[-1]
        closing, last.tail = last.tail, parent.text
    else:
        closing = "\n" + " " * sum(1 for _ in parent.iterancestors())
        parent.text = closing + " "
    child = etree.SubElement(parent, tag, nsmap=namespaces)
    child.tail = closing
    return child


def _remove(element: Element) -> None:
    parent, previous = element.getparent(), element.getprevious()
    assert parent is not None
    if previous is not None:
        previous.tail = element.tail
    else:
        parent.text = element.tail
    parent.remove(element)
