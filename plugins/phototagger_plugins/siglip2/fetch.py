"""Downloads and verifies the original files.

`hf_hub_download` can neither resume nor be cancelled, and tells the server about the user's tools.
"""

import hashlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

from huggingface_hub import constants, get_session, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]  # its __all__ is computed

from phototagger.plugin_api import PluginError, Tick
from phototagger_plugins.siglip2.progress import stage
from phototagger_plugins.siglip2.store import CHUNK, COMMAND, REPOSITORY, REVISION, Original

PATIENCE = 60  # seconds of silence before a connection counts as lost

Result = TypeVar("Result")


def matches(original: Original, folder: Path, tick: Tick) -> bool:
    path, digest = folder / original.name, hashlib.sha256()
    if not path.is_file() or path.stat().st_size != original.size:
        return False
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            digest.update(chunk)
            tick(file.tell() / original.size)
    return digest.hexdigest() == original.sha256


def fetch(original: Original, folder: Path, tick: Tick) -> None:
    """Download into `folder`, carrying on from what is already there."""
    path = folder / original.name
    folder.mkdir(exist_ok=True)
    path.touch()
    url = hf_hub_url(REPOSITORY, original.name, revision=REVISION)
    try:
        if path.stat().st_size < original.size:
            _download(url, path, original.size, stage(tick, 0, 0.95))
    except (httpx.HTTPError, OfflineModeIsEnabled) as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise PluginError(
            f"The model could not be downloaded ({reason}). Check the network connection, "
            f"then run {COMMAND} again: it carries on where it stopped."
        ) from error
    if not matches(original, folder, stage(tick, 0.95, 1)):
        path.unlink()
        raise PluginError(f"{original.name} arrived damaged and was discarded. Run {COMMAND} again.")


def _download(url: str, path: Path, size: int, tick: Tick) -> None:
    with path.open("r+b") as file:
        start = file.seek(0, os.SEEK_END)
        tick(start / size)
        timeout = max(PATIENCE, constants.HF_HUB_DOWNLOAD_TIMEOUT)
        headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
        client = get_session()
        request = client.build_request("GET", url, headers=headers, timeout=timeout)

        def idle() -> None:
            tick(min(file.tell() / size, 1))

        with closing(_await(lambda: client.send(request, stream=True), idle)) as response:
            response.raise_for_status()
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                file.seek(0)
            chunks = response.iter_bytes(CHUNK)
            while file.tell() <= size and (chunk := _await(lambda: next(chunks, b""), idle)):
                file.write(chunk)
                idle()


def _await(call: Callable[[], Result], idle: Callable[[], None]) -> Result:
    """Wait on another thread, so that a silent server holds up neither a cancel nor an exit."""
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not wait([future], timeout=0.1).done:
        idle()
    return future.result()
