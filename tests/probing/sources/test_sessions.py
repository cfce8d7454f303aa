"""A model is loaded once into a session, which embeds any number of times."""

import gc
import hashlib
import weakref
from contextlib import ExitStack

import numpy as np
import pytest

import probing
from probing.pipeline.fit import Fitter
from probing.sources import open_source
from probing.sources.transformer.saved import Saved
from probing.spec import Options
from tests.probing.sources.allennlp.samples import TAGGER, archive, untar
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import IN_SENTENCES, WORDS


@pytest.mark.parametrize("kind", ["bert", "gpt2", "mamba", "onnx", "allennlp"])
def test_embedding_again_loads_and_hashes_nothing(tmp_path, monkeypatch, kind):
    folder = tmp_path / "model"
    if kind == "allennlp":
        untar(archive(TAGGER), folder)
    elif kind == "onnx":
        tiny.export_onnx(folder)
    else:
        tiny.save(folder, kind)
    source = open_source(folder, Options(language="de"), ExitStack())
    names = [layer.name for layer in source.layers]
    again = [(IN_SENTENCES, names[1:2]), (WORDS, names[:3]), (WORDS[:3], names)]
    expected = [source.session().embed(*each).vectors for each in again]
    with source.session() as session:
        assert session.abilities == ("embed",)
        session.embed(WORDS, names)
        identity = session.identity
        for path in folder.iterdir():
            if path.suffix in (".safetensors", ".onnx", ".th"):
                path.unlink()
        monkeypatch.delattr(hashlib, "sha256")
        monkeypatch.delattr(hashlib, "file_digest")
        for arguments, vectors in zip(again, expected, strict=True):
            np.testing.assert_equal(dict(session.embed(*arguments).vectors), dict(vectors))
        assert session.identity == identity


@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_a_run_holds_one_checkpoint_at_a_time_and_none_while_it_fits(
    tmp_path, monkeypatch, precision
):
    monkeypatch.setattr("probing.sources.neural.hardware._has_bfloat16", lambda on_gpu: True)
    for seed, name in enumerate(["model", "epoch1"]):
        tiny.save(tmp_path / name, seed=seed)
    words = [f"{one}{other}" for one in WORDS[:12] for other in WORDS[:12]]
    task = tmp_path / "task.tsv"
    task.write_text("".join(f"{word}\t{'ab'[row % 2]}\n" for row, word in enumerate(words)))
    weights, alive, load, add = [], [], Saved.load, Fitter.add

    def count():
        alive.append(sum(weight() is not None for weight in weights))

    def watched_load(*arguments):
        count()
        model = load(*arguments)
        weights.extend(map(weakref.ref, model.encoder.parameters()))
        return model

    monkeypatch.setattr(Saved, "load", watched_load)
    monkeypatch.setattr(Fitter, "add", lambda *arguments: count() or add(*arguments))
    gc.disable()
    try:
        probing.probe(
            tmp_path / "model",
            "de",
            task_dirs=[task],
            checkpoints=[tmp_path / "epoch1"],
            layers="hidden.1",
            precision=precision,
        )
    finally:
        gc.enable()
    assert len(alive) >= 4
    assert not any(alive)
