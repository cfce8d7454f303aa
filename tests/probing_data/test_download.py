import hashlib
import socket
import threading
import time
from email.utils import formatdate
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from probing_data import rate_limit
from probing_data.download import DataUnavailableError, RemoteFile

CONTENT = "Häuser\tPlural\n".encode()
FILE = RemoteFile("data/old norse/train.txt", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments, refusals, **options):
        self.refusals = refusals
        super().__init__(*arguments, **options)

    def send_head(self):
        if not self.refusals:
            return super().send_head()
        status, retry_after = self.refusals.pop(0)
        self.send_response(status)
        if retry_after:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        return None


@pytest.fixture
def refusals():
    """The server's next answers, each a status and a Retry-After."""
    return []


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(rate_limit, "time", SimpleNamespace(sleep=(asked := []).append))
    return asked


@pytest.fixture
def upstream(tmp_path, monkeypatch, refusals):
    """The file behind a real HTTP server."""
    path = tmp_path / "mirror" / FILE.path
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    handler = partial(Handler, refusals=refusals, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("LINSPECTOR_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield path
        server.shutdown()


def test_a_download_is_kept(upstream):
    assert not FILE.is_cached()
    FILE.download()
    upstream.unlink()
    assert FILE.read() == CONTENT


def test_a_folder_can_be_the_mirror(upstream, tmp_path, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", str(tmp_path / "mirror"))
    FILE.download()
    assert FILE.read() == CONTENT


def test_a_damaged_copy_is_fetched_again(upstream):
    FILE.download()
    FILE.cached.write_bytes(CONTENT[:5])
    assert FILE.read() == CONTENT


def test_a_wrong_checksum_is_refused_and_leaves_nothing(upstream):
    upstream.write_text("<html>Sign in to this network</html>")
    with pytest.raises(DataUnavailableError, match="has the wrong checksum"):
        FILE.download()
    assert not any(FILE.cached.parent.iterdir())


def test_a_missing_file_gives_the_status(upstream):
    upstream.unlink()
    with pytest.raises(DataUnavailableError, match="it answered 404"):
        FILE.download()


def test_an_unreachable_mirror_names_the_remedy_and_no_password(upstream, monkeypatch):
    with socket.socket() as closed:  # bound but not listening, so that nobody else has the port
        closed.bind(("127.0.0.1", 0))
        address = f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", address)
        with pytest.raises(DataUnavailableError, match=r"cannot be reached.*--suite bundled") as e:
            FILE.download()
    assert "secret" not in str(e.value)


def test_a_rate_limit_is_waited_out_as_the_server_asks(upstream, refusals, waits):
    refusals += [(429, "7"), (429, ""), (429, "soon"), (503, "3")]
    FILE.download()
    assert (FILE.read(), waits) == (CONTENT, [7, 2, 4, 3])


def test_the_wait_may_be_given_as_a_date(upstream, refusals, waits):
    refusals.append((429, formatdate(time.time() + 80, usegmt=True)))
    FILE.download()
    assert 20 < waits[0] <= 80


@pytest.mark.parametrize(
    ("answers", "waited", "message"),
    [
        ([(429, "3600")], [], r"rate limit is reached \(HTTP 429\).*in 60 minutes"),
        ([(429, "60")] * 2, [60], "rate limit.*in a few minutes"),
        ([(429, "")] * 6, [1, 2, 4, 8, 16], "rate limit"),
        ([(503, "")], [], "busy or down"),
    ],
)
def test_a_lasting_limit_is_named_and_ends_all_downloads(
    upstream, refusals, waits, answers, waited, message
):
    refusals += answers
    with pytest.raises(DataUnavailableError, match=message) as refusal:
        FILE.download()
    assert (waits, refusal.value.only_this_file) == (waited, False)
    assert "connection" not in str(refusal.value)
