"""Against a Hub of our own on this machine."""

import gc
import hashlib
import shutil
import time
from contextlib import ExitStack
from email.utils import formatdate
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download
from hypothesis import given
from hypothesis import strategies as st

import probing
from probing.hub_policy import VISITOR_VARIABLE
from probing.sources import hub, open_source
from probing.sources.hub import repository
from probing.sources.hub.names import NAME, REVISION
from probing.spec import Options
from probing_data.errors import InputError
from tests.probing.sources.hub import mock
from tests.probing.sources.hub.mock import MODEL, commit, serving
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal


@pytest.fixture(scope="module")
def revisions(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp("hub") for name in ("main", "step1000")}
    for seed, folder in enumerate(folders.values()):
        tiny.save(folder, seed=seed)
    return folders


@pytest.fixture
def server(revisions, tmp_path, monkeypatch):
    with serving(revisions) as server:
        address = server.address
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.chdir(tmp_path)
        yield server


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


def test_the_report_has_each_commit_and_no_weights_are_hashed(server, tmp_path, monkeypatch):
    words = [f"{one}{other}" for one in WORDS[:12] for other in WORDS[:12]]
    task = tmp_path / "task.tsv"
    task.write_text("".join(f"{word}\t{'ab'[row % 2]}\n" for row, word in enumerate(words)))
    weights = (server.revisions["main"] / "model.safetensors").read_bytes()
    monkeypatch.delattr(hashlib, "file_digest")
    report = probing.probe(MODEL, "de", task_dirs=[task], checkpoints="step1000", layers="hidden.1")
    assert [each.revision for each in report.checkpoints] == [commit("step1000"), commit("main")]
    assert report.model.revision == commit("main")
    assert report.model.fingerprint == hashlib.sha256(weights).hexdigest()
    assert f"{MODEL} (revision {commit('main')[:12]})" in report.to_methods()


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


def go_offline(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


def become_visitor(monkeypatch):
    monkeypatch.setenv(VISITOR_VARIABLE, "1")


@pytest.mark.parametrize("closed", [{"gated": "manual"}, {"gated": "auto"}, {"private": True}])
@pytest.mark.parametrize("offline", [False, True])
def test_only_the_operator_opens_a_closed_model_in_the_cache(server, monkeypatch, closed, offline):
    server.info = closed
    probing.embed(MODEL, WORDS)
    probing.embed(MODEL, WORDS, checkpoint="step1000")
    if offline:
        go_offline(monkeypatch)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    become_visitor(monkeypatch)
    for revision in ("main", "step1000", commit("main")):
        with pytest.raises(InputError, match="cannot be reached" if offline else "only public"):
            repository.open_repository(MODEL, revision)


def test_offline_a_visitor_opens_only_the_commits_that_were_public(server, monkeypatch):
    probing.embed(MODEL, WORDS)
    for name in ("config.json", "model.safetensors"):
        hf_hub_download(MODEL, name, revision="step1000")
    go_offline(monkeypatch)
    become_visitor(monkeypatch)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    with pytest.raises(InputError, match="has not been opened on this site"):
        probing.embed(MODEL, WORDS, checkpoint="step1000")


@pytest.mark.parametrize("change", [{"info": {"gated": "auto"}}, {"revisions": {}}])
def test_a_model_that_was_closed_later_stays_closed_offline(server, monkeypatch, change):
    become_visitor(monkeypatch)
    probing.embed(MODEL, WORDS)
    vars(server).update(change)
    with pytest.raises(InputError, match="private or gated"):
        probing.layers(MODEL)
    go_offline(monkeypatch)
    with pytest.raises(InputError, match="cannot be reached"):
        probing.layers(MODEL)


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


@pytest.mark.parametrize("asked", [{"Retry-After": "7"}, {"RateLimit": '"api";r=0;t=7'}])
@pytest.mark.parametrize("part", ["/api/", "config.json", "model.safetensors"])
def test_one_429_is_waited_out(server, waits, asked, part):
    # A download's first request is repeated at once, so it takes two to see the wait.
    server.limit(part, asked, times=1 if part == "/api/" else 2)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    assert waits in ([7], [8])


@pytest.mark.parametrize("part", ["/api/", "config.json", "model.safetensors"])
def test_a_rate_limit_that_lasts_is_named(server, waits, part):
    server.limit(part, {"Retry-After": "20"}, times=100)
    with pytest.raises(InputError, match=r"rate limit .* Try again in 20 seconds"):
        probing.embed(MODEL, WORDS)


def test_the_wait_may_be_given_as_a_date(server, waits):
    server.limit("/api/", {"Retry-After": formatdate(time.time() + 7200, usegmt=True)}, times=1)
    with pytest.raises(InputError, match=r"in 7\d\d\d seconds"):
        probing.embed(MODEL, WORDS)


def test_a_long_wait_is_not_sat_out(server, waits):
    probing.embed(MODEL, WORDS)
    server.limit("/api/", {"Retry-After": "3600"}, times=100)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    with pytest.raises(InputError, match="in 3600 seconds"):
        probing.embed(MODEL, WORDS, checkpoint="step1000")
    assert not waits


def test_the_address_of_its_page_opens_a_model(server):
    with ExitStack() as cleanup:
        source = open_source(f"https://huggingface.co/{MODEL}/tree/main", Options(), cleanup)
        source.check()
    assert source.name == MODEL


def test_stored_vectors_serve_until_the_commit_moves(server, store, monkeypatch):
    probing.embed(MODEL, WORDS)
    with monkeypatch.context() as patch:
        patch.setattr(hub, "_open", None)
        assert_layers_equal(probing.embed(MODEL, WORDS), states(0))
    server.revisions = {"main": server.revisions["step1000"]}
    monkeypatch.setattr(mock, "commit", lambda revision: "1" * 40)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(1))
    monkeypatch.setenv("LINSPECTOR_HUB_MODELS", "other/*")
    with pytest.raises(InputError, match="allowed here"):
        probing.embed(MODEL, WORDS)


def test_a_config_that_was_edited_in_the_hubs_cache_is_read_again(server, store):
    before = probing.embed(MODEL, WORDS)["hidden.1"]
    config = Path(hf_hub_download(MODEL, "config.json"))
    config.write_text(config.read_text().replace("1e-12", "1e-01"))
    assert (probing.embed(MODEL, WORDS)["hidden.1"] != before).any()


@pytest.fixture
def room_for_two(server, monkeypatch):
    """Gives a function that lists the models whose weights are in the cache."""
    server.models = [f"acme/{name}" for name in "abcde"]
    size = sum(file.stat().st_size for file in server.revisions["main"].iterdir())
    monkeypatch.setenv("LINSPECTOR_HUB_GB", str(2.5 * size / 1e9))
    weights = hashlib.sha256((server.revisions["main"] / "model.safetensors").read_bytes())
    blobs = f"*/blobs/{weights.hexdigest()}"
    return lambda: sorted(blob.parents[1].name[-1] for blob in Path("cache").glob(blobs))


def use(name):
    probing.embed(f"acme/{name}", WORDS[:2])
    gc.collect()


def test_a_model_whose_block_does_not_fit_is_not_downloaded(server, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_MEMORY_GB", "0.000005")
    with pytest.raises(InputError, match="Even a block at a time"):
        probing.embed(MODEL, WORDS)
    assert not any(path.endswith(".safetensors") for path in server.requests)


def test_shards_that_the_disk_cannot_hold_are_not_downloaded(server, tmp_path, monkeypatch):
    model, tokenizer = tiny.build("bert")
    model.save_pretrained(folder := tmp_path / "shards", max_shard_size="20KB")
    tokenizer.save_pretrained(folder)
    server.revisions = {"main": folder}
    usage = shutil.disk_usage(tmp_path)._replace(free=40_000)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda folder: usage)
        with pytest.raises(InputError, match=r"of disk space.* set HF_HOME"):
            probing.embed(MODEL, WORDS)
    assert not any(path.endswith(".safetensors") for path in server.requests)
    assert_layers_equal(probing.embed(MODEL, WORDS), states(0))


def test_the_cap_drops_the_oldest_of_our_own_downloads(room_for_two):
    hf_hub_download("acme/a", "model.safetensors")
    for name in "abcbd":
        use(name)
    assert room_for_two() == ["a", "b", "d"]
    assert_layers_equal(probing.embed("acme/c", WORDS), states(0))


def test_models_in_use_stay_and_only_a_visitor_is_refused(room_for_two, monkeypatch):
    in_use = [open_source(f"acme/{name}", Options(), ExitStack()) for name in "ab"]
    for source in in_use:
        source.session()
    with monkeypatch.context() as patch:
        patch.setenv(VISITOR_VARIABLE, "1")
        with pytest.raises(InputError, match=r"^This site keeps .* no room"):
            use("c")
    assert room_for_two() == ["a", "b"]
    use("c")
    assert room_for_two() == ["a", "b", "c"]
