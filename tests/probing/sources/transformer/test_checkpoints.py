import gc
import shutil
import weakref
from contextlib import ExitStack

import pytest
import torch

import probing
from probing.pipeline.checkpoints import open_checkpoints
from probing.sources import open_source
from probing.sources.transformer.saved import Saved
from probing.spec import Options
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "final-model"
    tiny.save(folder)
    return folder


def opened(model, *checkpoints):
    with ExitStack() as cleanup:
        source = open_source(model, Options(), cleanup)
        return open_checkpoints(source, checkpoints, Options(), cleanup)


@pytest.mark.parametrize("form", ["folder", "bare folder", "safetensors", "torch", "archive"])
def test_a_checkpoint_gives_its_own_vectors(model, tmp_path, form):
    path = tmp_path / "checkpoint-2"
    pair = tiny.save(path, "classifier", seed=2, with_tokenizer=form == "archive")
    if form == "bare folder":
        (path / "config.json").unlink()
    elif form == "safetensors":
        path /= "model.safetensors"
    elif form == "torch":
        torch.save(pair[0].state_dict(), path := tmp_path / "epoch2.pt")
    elif form == "archive":
        path = shutil.make_archive(path, "gztar", path)

    arrays = probing.embed(model, WORDS, checkpoint=path)

    assert_layers_equal(arrays, tiny.hidden_states(*pair, WORDS))


def test_a_checkpoint_that_was_opened_by_itself_takes_the_tokenizer(model, tmp_path):
    pair = tiny.save(tmp_path, seed=2, with_tokenizer=False)
    arrays = probing.embed(model, WORDS, checkpoint=opened(tmp_path)["final"])
    assert_layers_equal(arrays, tiny.hidden_states(*pair, WORDS))


@pytest.mark.parametrize("layers", [None, "hidden.1"])
def test_no_weights_outlast_an_extraction(model, monkeypatch, layers):
    weights, load = [], Saved.load

    def watched(*arguments):
        parts = load(*arguments)
        weights.extend(map(weakref.ref, parts.encoder.parameters()))
        return parts

    monkeypatch.setattr(Saved, "load", watched)
    gc.disable()
    try:
        probing.embed(model, WORDS, layers=layers)
        assert weights
        assert all(weight() is None for weight in weights)
    finally:
        gc.enable()


def test_checkpoints_are_in_the_order_of_training(model, tmp_path):
    for step in (10, 2):
        tiny.save(tmp_path / f"checkpoint-{step}", seed=step, with_tokenizer=False)
    sources = opened(model, *sorted(tmp_path.iterdir()))
    assert list(sources) == ["checkpoint-2", "checkpoint-10", "final"]


@pytest.mark.parametrize(
    ("kind", "changes", "file", "reason"),
    [
        ("mpnet", {}, "", "its model_type is mpnet, not bert"),
        ("bert", {"num_attention_heads": 4}, "", "its num_attention_heads is 4, not 2"),
        ("bert", {"vocab_size": 401}, "", "its vocab_size is 401, not 400"),
        ("bert", {"hidden_size": 32}, "model.safetensors", r"has the shape \[32\], not \[16\]"),
        ("bert", {"num_hidden_layers": 4}, "model.safetensors", "no place for"),
        ("gpt2", {}, "model.safetensors", "missing"),
    ],
)
def test_another_model_is_refused_by_name(model, tmp_path, kind, changes, file, reason):
    tiny.save(tmp_path / "stranger", kind, **changes)
    with pytest.raises(InputError, match=f"{file or 'stranger'}.*{reason}|{reason}.*{file}"):
        opened(model, tmp_path / "stranger" / file)


def test_another_vocabulary_is_refused(model, tmp_path):
    tiny.save(tmp_path / "stranger", with_tokenizer=False)
    tiny.tokenizer_of("unigram").save_pretrained(tmp_path / "stranger")
    with pytest.raises(InputError, match=r"stranger belongs to another model.*vocabulary"):
        opened(model, tmp_path / "stranger")


def test_static_vectors_are_no_checkpoint(model):
    with pytest.raises(InputError, match="is no Hugging Face transformer"):
        opened(model, {"Hund": [1.0] * 16})


def test_a_home_folder_that_does_not_exist_is_a_missing_path(model):
    with pytest.raises(InputError, match="no file or folder ~no-such-user"):
        opened(model, "~no-such-user/epoch.pt")
