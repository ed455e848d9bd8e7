"""A folder of photos for someone who has none at hand, made from the pictures inside scikit-image."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from phototagger.jobs import OnProgress, Task
from phototagger.library.exchange import file_errors
from phototagger.library.parts import PathLike
from phototagger.plugin_api import data_folder

if TYPE_CHECKING:
    from PIL.Image import Image

FRAMES = 12
KEYWORDED = 5
LONG_SIDE = 900

# Each is CC0 or has no known copyright restrictions; `skimage.data` documents their sources.
SHOOTS = {
    "Home": {"chelsea.png": ["Animals|Cat"], "coffee.png": ["Food and drink|Coffee", "Still life"]},
    "Space": {
        "astronaut.png": ["People|Portrait", "Space|Astronaut"],
        "rocket.jpg": ["Space|Rocket", "Dusk"],
        "hubble_deep_field.jpg": ["Space|Galaxies"],
    },
    "Studies": {
        "camera.png": ["People|Photographer", "Black and white"],
        "coins.png": ["Coins", "Still life", "Black and white"],
        "brick.png": ["Textures|Brick", "Black and white"],
        "gravel.png": ["Textures|Gravel", "Black and white"],
    },
}


def make_sample(
    folder: PathLike | None = None, progress: OnProgress | None = None, cancel: Event | None = None
) -> Path:
    """Returns the folder, to `index` like any other. Photos that are there already are left as they are."""
    from PIL import ExifTags, Image

    from phototagger.media.sidecar import write_sidecar

    top = (data_folder() / "sample photos" if folder is None else Path(folder)).expanduser().resolve()
    subjects = [(shoot, name, tags) for shoot, pictures in SHOOTS.items() for name, tags in pictures.items()]
    task, chance = Task(progress, cancel), random.Random(0)
    for number, (shoot, name, tags) in enumerate(subjects):
        task.report("Making sample photos", number, len(subjects))
        with (files("skimage.data") / name).open("rb") as file, file_errors(top):
            (top / shoot).mkdir(parents=True, exist_ok=True)
            for frame, image in enumerate(_frames(Image.open(file).convert("RGB"), chance)):
                path = top / shoot / f"IMG_{number * FRAMES + frame + 1:04}.jpg"
                if path.exists():
                    continue
                taken = datetime(2024, 5, 1, 9) + timedelta(
                    days=7 * frame % 3 + 3 * number, minutes=11 * frame
                )
                exif = Image.Exif()
                exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
                image.save(path, quality=90, exif=exif)
                if frame < KEYWORDED and not (sidecar := Path(f"{path}.xmp")).exists():
                    write_sidecar(sidecar, tags, expect=None)
    return top


def _frames(picture: "Image", chance: random.Random) -> "Iterator[Image]":
    """As a photographer would vary a shot: closer, turned on end, from the other side, lighter or darker."""
    from PIL import Image, ImageEnhance, ImageOps

    for _ in range(FRAMES):
        aspect = chance.choice([3 / 2, 3 / 2, 4 / 3, 2 / 3])
        width = min(picture.width, picture.height * aspect) * chance.uniform(0.6, 1)
        height = width / aspect
        left, top = (
            chance.uniform(0, picture.width - width),
            chance.uniform(0, (picture.height - height) * 0.6),
        )
        scale = LONG_SIDE / max(width, height)
        size = round(width * scale), round(height * scale)
        frame = picture.resize(size, Image.Resampling.BICUBIC, (left, top, left + width, top + height))
        yield ImageEnhance.Brightness(ImageOps.mirror(frame) if chance.random() < 0.3 else frame).enhance(
            chance.uniform(0.85, 1.15)
        )
