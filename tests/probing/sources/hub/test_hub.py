"""Against a Hub of our own on this machine."""

import hashlib
import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st

import probing
from probing.options import Options
from probing.sources import hub, open_source
from probing.sources.hub import repository
from probing.sources.hub.names import NAME, REVISION
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal

MODEL = "acme/tiny-1.5"


def commit(revision):
    return hashlib.sha1(revision.encode()).hexdigest()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.server.requests.append(path)
        if self.server.hangs:
            self.server.released.wait()
            return None
        for revision, folder in self.server.revisions.items():
            if path == f"/api/models/{MODEL}/revision/{revision}":
                files = [{"rfilename": file.name} for file in folder.iterdir()]
                info = {"id": MODEL, "sha": commit(revision), "siblings": files}
                return self.answer(200, json.dumps(info).encode())
            for file in folder.iterdir():
                if path in [
                    f"/{MODEL}/resolve/{r}/{file.name}" for r in (revision, commit(revision))
                ]:
                    return self.answer(200, file.read_bytes(), commit(revision))
        return self.answer(404, b"{}")

    do_HEAD = do_GET

    def answer(self, status, body, sha=""):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", sha)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def revisions(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp("hub") for name in ("main", "step1000")}
    for seed, folder in enumerate(folders.values()):
        tiny.save(folder, seed=seed)
    return folders


@pytest.fixture
def server(revisions, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.revisions, server.requests = revisions, []
        server.hangs, server.released = False, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.chdir(tmp_path)
        yield server
        server.released.set()
        server.shutdown()


def states(seed):
    return tiny.hidden_states(*tiny.build("bert", seed), WORDS)


def test_a_model_by_name_shows_its_download(server):
    steps = []
    arrays = probing.embed(MODEL, WORDS, progress=lambda step, done: steps.append(step))
    assert_layers_equal(arrays, states(0))
    assert any(step.startswith("Downloading model.safetensors") for step in steps)


def test_listing_layers_downloads_only_the_config(server):
    assert len(probing.layers(MODEL)) == 4
    assert {path.split("/")[-1] for path in server.requests if "/resolve/" in path} == {
        "config.json"
    }


@pytest.mark.parametrize("checkpoint", ["step1000", hub.Revision("step1000")])
def test_a_revision_as_a_checkpoint(server, checkpoint):
    assert_layers_equal(probing.embed(MODEL, WORDS, checkpoint=checkpoint), states(1))


def test_an_onnx_encoder_and_its_revision(server, tmp_path):
    server.revisions = {name: tmp_path / f"of-{name}" for name in ("main", "step1000")}
    for seed, folder in enumerate(server.revisions.values()):
        tiny.export_onnx(folder, seed)
        (folder / "config.json").write_text("{}")
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    assert_layers_equal(probing.embed(MODEL, WORDS, checkpoint="step1000"), states(1))


def test_a_path_comes_before_a_revision_unless_that_is_marked(server, tmp_path):
    tiny.save(tmp_path / "step1000", seed=5)
    assert_layers_equal(probing.embed(MODEL, WORDS, checkpoint="step1000"), states(5))
    marked = hub.Revision("step1000")
    assert_layers_equal(probing.embed(MODEL, WORDS, checkpoint=marked), states(1))


@pytest.mark.parametrize("revision", ["step7", "../../x", "/x", ""])
def test_an_unknown_revision_is_named(server, revision):
    with pytest.raises(InputError, match=f"no revision {revision} of {MODEL}"):
        probing.embed(MODEL, WORDS, checkpoint=hub.Revision(revision))


def test_a_name_never_reads_a_path(server, tmp_path):
    for name in (MODEL, "local"):
        tiny.save(tmp_path / name, seed=5)
    assert_layers_equal(probing.embed(hub.open_hub(MODEL, Options()), WORDS), states(0))
    for name in ("local", "./local", str(tmp_path / "local"), f"../{tmp_path.name}/local"):
        with pytest.raises(InputError, match="Hugging Face Hub"):
            hub.open_hub(name, Options())


@given(st.text("a1./\\-~\n:", max_size=8))
def test_no_name_or_revision_leaves_a_folder(text):
    if NAME.fullmatch(text) or REVISION.fullmatch(text):
        assert all(part[0].isalnum() and part[-1].isalnum() for part in text.split("/"))
        assert not set(text) & set("\\~\n:")


@pytest.mark.parametrize("name", ["vectors.vec", "data/x.txt", "here/model", "a/b/c", "cc.de.BIN"])
def test_a_mistyped_file_is_not_looked_up(server, tmp_path, name):
    (tmp_path / "here").mkdir()
    with pytest.raises(InputError, match=f"no file or folder {name}. Check the path"):
        probing.layers(name)
    assert not server.requests


def test_what_is_neither_says_both(server):
    with pytest.raises(
        InputError, match=r"no file or folder acme/none\. The Hugging Face Hub has no"
    ):
        probing.layers("acme/none")


def test_without_the_hub_only_what_was_downloaded_works(server, monkeypatch):
    probing.embed(MODEL, WORDS)
    server.hangs = True
    monkeypatch.setattr(repository, "TIMEOUT_SECONDS", 0.1)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    with pytest.raises(InputError, match="cannot be reached"):
        probing.layers("acme/other")


def test_without_the_hub_a_partial_download_says_so(server, monkeypatch):
    probing.layers(MODEL)
    server.hangs = True
    monkeypatch.setattr(repository, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(InputError, match="cannot be reached"):
        probing.embed(MODEL, WORDS)


@pytest.mark.parametrize("setting", ["off", "google/*"])
def test_an_operator_limits_the_names(server, monkeypatch, setting):
    monkeypatch.setenv("LINSPECTOR_HUB_MODELS", setting)
    with pytest.raises(InputError, match="allowed here"):
        hub.open_hub(MODEL, Options())
    with pytest.raises(InputError, match="no file or folder"):
        open_source(MODEL, Options(), ExitStack())
    assert not server.requests
