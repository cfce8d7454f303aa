import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from probing_data.download import DataUnavailableError, RemoteFile

CONTENT = "Häuser\tPlural\n".encode()
FILE = RemoteFile("data/old norse/train.txt", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """The file behind a real HTTP server."""
    path = tmp_path / "mirror" / FILE.path
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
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
