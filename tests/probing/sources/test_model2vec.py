"""model2vec's models, against what the package itself gives."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer

import probing
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.neural import tiny

model2vec = pytest.importorskip("model2vec")

WORDS = [*tiny.WORDS, "Hund 猫", "猫"]


def build(kind="wordpiece", dtype=np.float32, clusters=None, **settings):
    tokenizer = Tokenizer.from_str(tiny.tokenizer_of(kind).backend_tokenizer.to_str())
    rng, size = np.random.default_rng(0), tokenizer.get_vocab_size()
    if clusters:
        settings |= {
            "weights": rng.random(size),
            "token_mapping": rng.integers(clusters, size=size),
        }
    vectors = (20 * rng.standard_normal((clusters or size, 6))).astype(dtype)
    return model2vec.StaticModel(vectors, tokenizer, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"config": {"model_type": "model2vec"}},
        {"normalize": True},
        {"kind": "unigram"},
        {"kind": "framed bytes"},
        {"dtype": np.int8},
        {"dtype": np.float16},
        {"clusters": 7, "normalize": True},
    ],
)
def test_the_vectors_are_model2vec_s(tmp_path, settings):
    build(**settings).save_pretrained(tmp_path)
    expected = model2vec.StaticModel.from_pretrained(tmp_path).encode(WORDS)
    rounding = 1e-3 if expected.dtype == np.float16 else 1e-5
    vectors = probing.embed(tmp_path, WORDS)["vectors"]
    np.testing.assert_allclose(vectors, expected, rtol=rounding, atol=1e-5)


def test_a_word_with_an_unknown_piece_is_not_covered(tmp_path):
    build().save_pretrained(tmp_path)
    arrays = probing.embed(tmp_path, ["Hund", "Hund 猫", "猫", InSentence("der Hund", 1)])
    assert arrays["found"].tolist() == [True, False, False, True]
    assert not arrays["vectors"][2].any()
    np.testing.assert_array_equal(arrays["vectors"][3], arrays["vectors"][0])


@pytest.mark.parametrize(("pooling", "place"), [("first", 0), ("last", -1)])
def test_pooling_takes_one_piece(tmp_path, pooling, place):
    (model := build()).save_pretrained(tmp_path)
    expected = [pieces[place] for pieces in model.encode_as_sequence(tiny.WORDS)]
    vectors = probing.embed(tmp_path, tiny.WORDS, pooling=pooling)["vectors"]
    np.testing.assert_allclose(vectors, expected, rtol=1e-6)


def save_static_embedding(folder, model, inner, *steps):
    (folder / inner).mkdir(parents=True, exist_ok=True)
    save_file({"embedding.weight": np.array(model.embedding)}, folder / inner / "model.safetensors")
    model.tokenizer.save(str(folder / inner / "tokenizer.json"))
    modules = [{"type": f"sentence_transformers.models.{s}"} for s in ("StaticEmbedding", *steps)]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "config_sentence_transformers.json").write_text("{}")


@pytest.mark.parametrize(("inner", "steps"), [("", ["Normalize"]), ("0_StaticEmbedding", [])])
def test_sentence_transformers_layout_in_an_archive(tmp_path, inner, steps):
    save_static_embedding(folder := tmp_path / "static", build(), inner, *steps)
    expected = model2vec.StaticModel.from_pretrained(folder).encode(WORDS, normalize=bool(steps))
    vectors = probing.embed(shutil.make_archive(folder, "zip", folder), WORDS)["vectors"]
    np.testing.assert_allclose(vectors, expected, rtol=1e-5, atol=1e-5)


def test_a_further_module_is_refused(tmp_path):
    save_static_embedding(tmp_path, build(), "", "Dense")
    with pytest.raises(InputError, match="a Dense module"):
        probing.layers(tmp_path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.with_name("tokenizer.json").unlink(), "has no tokenizer.json"),
        (lambda path: path.write_bytes(path.read_bytes()[:300]), "again"),
        (lambda path: save_file({"embeddings": np.ones((5, 6))}, path), "beyond its 5 rows"),
        (lambda path: save_file({"embeddings": np.full((99, 6), np.nan)}, path), "NaN"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    build(config={"model_type": "model2vec"}).save_pretrained(tmp_path)
    damage(tmp_path / "model.safetensors")
    with pytest.raises(InputError, match=message):
        probing.embed(tmp_path, WORDS)


def test_it_needs_no_torch(tmp_path):
    build().save_pretrained(tmp_path)
    script = f"""
import sys, probing
assert probing.embed({str(tmp_path)!r}, ["Hund"])["found"].all()
assert not {{"torch", "transformers", "model2vec"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("settings", [{}, {"clusters": 7, "normalize": True}])
def test_a_sentence_is_model2vec_s_and_needs_one_known_piece(tmp_path, settings):
    build(**settings).save_pretrained(tmp_path)
    texts = [*tiny.TEXT, "Hund 猫", "猫"]
    expected = model2vec.StaticModel.from_pretrained(tmp_path).encode(texts)
    arrays = probing.embed(tmp_path, texts, sentences=True)
    np.testing.assert_allclose(arrays["vectors"], expected, rtol=1e-5, atol=1e-5)
    assert arrays["found"].tolist() == [True] * 5 + [False]
