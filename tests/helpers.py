"""Photos and sidecars for tests, written without the product's own writers."""

import random
from datetime import datetime
from xml.sax.saxutils import escape

from PIL import ExifTags, Image, ImageDraw

COLOURS = {"red": (200, 40, 40), "green": (40, 170, 60), "blue": (40, 70, 210)}

_PACKET = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/"
 xmlns:xmp="http://ns.adobe.com/xap/1.0/" {attributes}>
<dc:subject><rdf:Bag>{flat}</rdf:Bag></dc:subject>
<lr:hierarchicalSubject><rdf:Bag>{paths}</rdf:Bag></lr:hierarchicalSubject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def xmp(keywords, rating=None):
    """A packet as Lightroom writes one: every level flat, and the paths."""

    def items(words):
        return "".join(f"<rdf:li>{escape(word)}</rdf:li>" for word in words)

    flat = dict.fromkeys(level for keyword in keywords for level in keyword.split("|"))
    attributes = "" if rating is None else f'xmp:Rating="{rating}"'
    return _PACKET.format(attributes=attributes, flat=items(flat), paths=items(keywords)).encode()


def sidecar_of(photo):
    return photo.with_name(photo.name + ".xmp")


def make_sidecar(photo, keywords, rating=None):
    sidecar_of(photo).write_bytes(xmp(keywords, rating))
    return sidecar_of(photo)


def picture(colour="red", seed=0, size=(96, 64)):
    """Shapes in shades of one colour. Each seed gives another picture."""
    chance, base = random.Random(f"{colour} {seed}"), COLOURS[colour]

    def shade():
        return tuple(max(0, min(255, channel + chance.randint(-45, 45))) for channel in base)

    image = Image.new("RGB", size, shade())
    draw = ImageDraw.Draw(image)
    for _ in range(8):
        x, y, radius = chance.randrange(size[0]), chance.randrange(size[1]), chance.randint(4, size[1] // 3)
        chance.choice([draw.ellipse, draw.rectangle])(
            (x - radius, y - radius, x + radius, y + radius), shade()
        )
    return image


def make_photo(path, colour="red", seed=None, *, taken=None, camera=None, embedded=None, size=(96, 64)):
    """By default the picture follows from the file's name."""
    exif = Image.Exif()
    if taken:
        moment = datetime.fromisoformat(taken) if isinstance(taken, str) else taken
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{moment:%Y:%m:%d %H:%M:%S}"
    if camera:
        exif[ExifTags.Base.Model] = camera
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {} if embedded is None else {"xmp": xmp(embedded)}
    picture(colour, ascii(path.name) if seed is None else seed, size).save(path, exif=exif, **options)
    return path


def tags_by_name(library):
    return {photo.path.name: set(photo.tags) for photo in library.photos()}


def paths_of(results):
    return [result.photo.path for result in results]
