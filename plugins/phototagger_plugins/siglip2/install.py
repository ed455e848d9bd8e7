"""Gets the originals, builds the model and tidies up; safe to interrupt at any point and to repeat."""

import errno
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from phototagger.plugin_api import PluginError, Tick
from phototagger_plugins.siglip2 import store
from phototagger_plugins.siglip2.build import build
from phototagger_plugins.siglip2.fetch import fetch, matches
from phototagger_plugins.siglip2.progress import stage
from phototagger_plugins.siglip2.store import BUILT, COMMAND, MANIFEST, REPOSITORY, REVISION, Model


def install(folder: Path, source: Path | None, tick: Tick) -> None:
    """Leave a sound model in `folder`, from the originals in `source` or else from Hugging Face."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock"), blocking=False):
            _install(folder, source, tick)
    except Timeout as error:
        raise PluginError("The model is already being downloaded. Wait for that to finish.") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = f"The disk that holds {folder} is full. Make room for 2 GB"
        else:
            cause = f"The model could not be installed ({error}). Put that right"
        raise PluginError(f"{cause}, then run {COMMAND} again.") from error
    tick(1)


def _install(folder: Path, source: Path | None, tick: Tick) -> None:
    downloads, workshop = folder / "downloading", folder / "building"
    model = Model.find(folder)
    if not (model and all(map(model.intact, BUILT))):
        share = 0.2 if source else 0.9
        _gather(source, downloads, stage(tick, 0, share))
        workshop.mkdir(exist_ok=True)
        try:
            build(source or downloads, workshop, stage(tick, share, 1))
            (folder / MANIFEST).unlink(missing_ok=True)
            for name in (*BUILT, MANIFEST):
                (workshop / name).replace(folder / name)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
    if not (source and source.resolve() == downloads.resolve()):
        with suppress(FileNotFoundError):
            shutil.rmtree(downloads)


def _gather(source: Path | None, downloads: Path, tick: Tick) -> None:
    done, total = 0, sum(original.size for original in store.ORIGINALS)
    for original in store.ORIGINALS:
        part = stage(tick, done / total, (done := done + original.size) / total)
        if source is None:
            fetch(original, downloads, part)
        elif not matches(original, source, part):
            state = "is damaged or from another model" if (source / original.name).exists() else "is missing"
            raise PluginError(
                f"{source / original.name} {state}. Run {COMMAND} without a folder, or get the file from "
                f"https://huggingface.co/{REPOSITORY}/tree/{REVISION}"
            )
