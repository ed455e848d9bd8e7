"""Generated photos and metadata, laid out as cameras and photo programs write them."""

import hashlib
import struct
import zlib
from io import BytesIO
from xml.sax.saxutils import escape

import numpy as np
import tifffile
from PIL import ExifTags, Image

RED, GREEN, BLUE, GREY = (200, 40, 40), (40, 180, 60), (40, 60, 200), (128, 128, 128)
QUARTERS = [RED, GREEN, BLUE, GREY]
XMP_SIGNATURE = b"http://ns.adobe.com/xap/1.0/\0"

_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
}
_TO_STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def scene(size=(96, 64), orientation=1):
    """Four coloured quarters, stored so that `orientation` brings them upright at `size`."""
    image = Image.fromarray(np.uint8(QUARTERS).reshape(2, 2, 3)).resize(size, Image.Resampling.NEAREST)
    return image.transpose(_TO_STORED[orientation]) if orientation != 1 else image


def quarters(image):
    return np.array(
        [image.getpixel((image.width * x // 4, image.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    )


def shows_scene(image, tolerance=12):
    return np.abs(quarters(image) - QUARTERS).max() <= tolerance


def encoded(image, kind, **options):
    """In any of Pillow's formats, "HEIF" or "JXL"."""
    if kind == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener()
    elif kind == "JXL":
        import pillow_jxl  # noqa: F401  # registers itself
    buffer = BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def xmp(fields=(), *, extra="", attributes=""):
    """`fields` maps names such as "dc:subject" to a list, or to one text."""
    body = ""
    for name, value in dict(fields).items():
        if isinstance(value, str):
            body += f"   <{name}>{escape(value)}</{name}>\n"
        else:
            items = "".join(f"<rdf:li>{escape(item)}</rdf:li>" for item in value)
            body += f"   <{name}><rdf:Bag>{items}</rdf:Bag></{name}>\n"
    namespaces = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description {namespaces} rdf:about=""{attributes}>
{body}{extra}  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
""".encode()


def exif(*, photo=(), gps=(), **main):
    """Tags by their names: those of the first directory, and dictionaries for the other two."""
    block = Image.Exif()
    block.update({ExifTags.Base[name]: value for name, value in main.items()})
    if photo:
        block[ExifTags.IFD.Exif] = {ExifTags.Base[name]: value for name, value in photo.items()}
    if gps:
        block[ExifTags.IFD.GPSInfo] = {ExifTags.GPS[name]: value for name, value in gps.items()}
    return block.tobytes()


def iptc(keywords, *, utf8=False, caption=b"", date=b""):
    """Keywords are bytes, as their encoding is often what is tested."""
    datasets = [(1, 90, b"\x1b%G")] * utf8 + [(2, 0, b"\0\4"), *((2, 25, word) for word in keywords)]
    datasets += [(2, 55, date), (2, 120, caption)]
    return b"".join(struct.pack(">BBBH", 0x1C, *tag, len(value)) + value for *tag, value in datasets if value)


def photoshop(records):
    """Resource blocks with these IPTC records and their digest."""
    blocks = [(0x040B, b"another one"), (0x0404, records), (0x0425, hashlib.md5(records).digest())]
    return b"".join(
        b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data + bytes(len(data) % 2)
        for number, data in blocks
    )


def segment(marker, payload):
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def jpeg(image=None, *, records=None, segments=b"", **options):
    """`records` are IPTC, `segments` go in as they are, and options such as xmp and exif are Pillow's."""
    if records is not None:
        segments += segment(0xED, b"Photoshop 3.0\0" + photoshop(records))
    return encoded(image or scene(), "JPEG", extra=segments, **{"quality": 90, **options})


def jpeg_with_preview(image, preview, *, kind=0x010002, records=None):
    """As cameras write it: a second JPEG at the end, and an index of both ahead of the IPTC."""
    main, trailer = jpeg(image, records=records), jpeg(preview)
    header = b"MM\0*" + struct.pack(">IHHHIII", 8, 1, 0xB002, 7, 32, 26, 0)
    size = len(main) + len(segment(0xE2, b"MPF\0" + header + bytes(32)))
    entries = struct.pack(">IIII", 0x030000, size, 0, 0) + struct.pack(
        ">IIII", kind, len(trailer), size - 10, 0
    )
    return main[:2] + segment(0xE2, b"MPF\0" + header + entries) + main[2:] + trailer


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(*chunks):
    """With these chunks after the pixels, where they are easily missed."""
    data = encoded(scene(), "PNG")
    return data[:-12] + b"".join(chunks) + data[-12:]


def png_profile(name, content):
    text = f"\n{name}\n{len(content):8}\n{content.hex()}\n".encode()
    return chunk(b"zTXt", f"Raw profile type {name}\0\0".encode() + zlib.compress(text))


def tiff(samples=None, *, tags=(), **options):
    """`tags` maps numbers to bytes or to one short; the options are tifffile's."""
    extra = [
        (tag, 1, len(value), value, True) if isinstance(value, bytes) else (tag, "H", 1, value, True)
        for tag, value in dict(tags).items()
    ]
    buffer = BytesIO()
    tifffile.imwrite(buffer, np.asarray(scene()) if samples is None else samples, extratags=extra, **options)
    return buffer.getvalue()


def dng(size=(96, 64), *, orientation=1, preview=None, packet=None):
    """`scene` on a Bayer sensor, behind a thumbnail or the JPEG of `preview`."""
    light = (np.asarray(scene(size, orientation)) / 255) ** 2.2 * 60_000
    mosaic = light[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    xyz_to_srgb = (3241, -1537, -499, -969, 1876, 42, 56, -204, 1057)
    main = [
        (271, "s", 0, "Acme", True),
        (272, "s", 0, "One", True),
        (274, "H", 1, orientation, True),
        (50706, "B", 4, (1, 4, 0, 0), True),
        (50721, "2i", 9, [part for value in xyz_to_srgb for part in (value, 1000)], True),
        (50728, "2I", 3, (1,) * 6, True),
        *([(700, 1, len(packet), packet, True)] if packet else []),
    ]
    sensor = [(33421, "H", 2, (2, 2), True), (33422, "B", 4, (0, 1, 1, 2), True)]
    buffer = BytesIO()
    with tifffile.TiffWriter(buffer) as file:
        first = np.asarray(preview or scene((24, 16), orientation))
        file.write(first, compression="jpeg" if preview else None, rowsperstrip=len(first),
                   subfiletype=1, subifds=1, extratags=main)  # fmt: skip
        file.write(mosaic.astype(np.uint16), photometric="cfa", extratags=sensor)
    return buffer.getvalue()


def with_xmp(kind, packet):
    """`scene` in any format, with this XMP where that format keeps it."""
    match kind:
        case "PNG":
            return png(chunk(b"iTXt", b"XML:com.adobe.xmp" + bytes(5) + packet))
        case "TIFF":
            return tiff(tags={700: packet})
        case "DNG":
            return dng(packet=packet)
        case "GIF":
            ramp = b"\1" + bytes(range(255, -1, -1)) + b"\0"
            return encoded(scene(), kind)[:-1] + b"!\xff\x0bXMP DataXMP" + packet + ramp + b";"
        case _:
            return encoded(scene(), kind, xmp=packet)


def stamp(path):
    """What the writers take as `expect`."""
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
