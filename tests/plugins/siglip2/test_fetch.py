import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from phototagger.plugin_api import PluginError
from phototagger_plugins.siglip2 import fetch
from phototagger_plugins.siglip2.extractor import Siglip2
from phototagger_plugins.siglip2.store import BUILT, CHECKPOINT, CHUNK, MANIFEST, REVISION, model_folder

CURE = "phototagger model download"


class Hub(BaseHTTPRequestHandler):
    """Serves the tiny model, with the server's `fault` halfway through the checkpoint."""

    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        server.requests.append((self.path, self.headers))
        fault = server.fault if name == CHECKPOINT else None
        if fault == "refuse":
            return self.send_error(403)
        start = 0 if fault == "no ranges" else int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        body = (server.folder / name).read_bytes()[start:]
        self.send_response(200 if fault == "no ranges" else 206)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        half = len(body) // 2
        self.wfile.write(body[:half])
        if fault == "stall":
            server.stalled.set()
            server.finished.wait()
        elif fault != "drop":
            self.wfile.write(body[half:][::-1] if fault == "garble" else body[half:])
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def point_at(monkeypatch):
    def point(port):
        def url(_, name, revision):
            return f"http://127.0.0.1:{port}/{revision}/{name}"

        monkeypatch.setattr(fetch, "hf_hub_url", url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)

    return point


@pytest.fixture
def hub(originals, point_at):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fault, server.requests = originals, None, []
        server.stalled, server.finished = threading.Event(), threading.Event()
        point_at(server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_a_download_is_pinned_and_anonymous_and_leaves_no_originals(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    Siglip2().download()
    assert Siglip2().ready()
    assert {path.name for path in model_folder().iterdir()} == {*BUILT, MANIFEST}
    assert [REVISION in path and "Authorization" not in headers for path, headers in hub.requests] == [
        True
    ] * 2


@pytest.mark.parametrize("then", [None, "no ranges"])
def test_a_dropped_download_carries_on(hub, then):
    hub.fault = "drop"
    with pytest.raises(PluginError, match=f"network.*{CURE}"):
        Siglip2().download()
    hub.fault, hub.requests = then, []
    Siglip2().download()
    ((_, headers),) = hub.requests
    assert int(headers["Range"].removeprefix("bytes=").rstrip("-")) >= CHUNK
    assert Siglip2().ready()


def test_a_silent_server_does_not_hold_up_a_cancel(hub):
    ticks_since = []

    def cancel(share):
        if hub.stalled.is_set():
            ticks_since.append(share)
        if len(ticks_since) > 5:  # more than the chunks that were on their way
            raise KeyboardInterrupt

    hub.fault = "stall"
    with pytest.raises(KeyboardInterrupt):
        Siglip2().download(tick=cancel)
    assert not Siglip2().ready()


@pytest.mark.parametrize(("fault", "cause"), [("garble", "arrived damaged"), ("refuse", "403")])
def test_a_bad_answer_is_named_and_the_next_try_works(hub, fault, cause):
    hub.fault = fault
    with pytest.raises(PluginError, match=f"{cause}.*{CURE}"):
        Siglip2().download()
    assert not Siglip2().ready()
    hub.fault = None
    Siglip2().download()
    assert Siglip2().ready()


def test_no_network_is_named(originals, point_at):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        point_at(closed.getsockname()[1])
        with pytest.raises(PluginError, match=f"network.*{CURE}"):
            Siglip2().download()
