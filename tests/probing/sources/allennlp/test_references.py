"""Every layer against what real AllenNLP gave."""

import json

import numpy as np
import pytest

import probing
from probing_data.corpus.words import words_in
from tests.oracle.configs import CONFIGS, WITH_EPOCHS
from tests.oracle.text import ASKED_SENTENCES
from tests.probing.sources.allennlp.samples import (
    ARCHIVES,
    CLASSIFIER,
    PARSER,
    TAGGER,
    TARGETS,
    archive,
    assert_same,
    embed_all,
    in_context,
    reference,
)

TINY = [f"{name}_{version}" for version, configs in CONFIGS.items() for name in configs]
MODELS = ("simple_tagger", "crf_tagger", "biaffine_parser", "esim")
REAL = [f"de_{model}_{version}" for model in MODELS for version in CONFIGS]
REAL.append("de_basic_classifier_cnn_2.10.1")


@pytest.mark.parametrize("name", TINY)
def test_every_layer_of_a_tiny_model_matches(name):
    vectors, _, notices = embed_all(archive(name))
    assert "unknown-part" not in [notice.kind for notice in notices]
    assert all(matrix.std(axis=0).max() > 1e-3 for matrix in vectors.values())
    assert_same(vectors, reference(name))


@pytest.mark.parametrize("name", TINY)
def test_a_target_alone_gets_the_same_vectors(name):
    expected = reference(name)
    for row in (8, len(TARGETS) - 2):
        vectors, _, _ = embed_all(archive(name), [TARGETS[row]])
        assert_same(vectors, {layer: expected[layer][[row]] for layer in vectors})


@pytest.mark.parametrize("name", TINY[:3])
def test_an_inner_layer_can_be_asked_for_by_itself(name):
    inner = [layer.name for layer in probing.layers(archive(name)) if layer.parent]
    for layer in inner:
        vectors = probing.embed(archive(name), TARGETS[::-1], layers=layer, on_notice=id)
        assert_same({layer: vectors[layer][::-1]}, reference(name))
    assert inner


@pytest.mark.parametrize("version", CONFIGS)
def test_an_epoch_matches_and_differs_from_the_last(version):
    name = f"{WITH_EPOCHS}_{version}"
    (epoch,) = (ARCHIVES / name).glob("*.th")
    vectors, _, _ = embed_all(archive(name), checkpoint=epoch)
    assert_same(vectors, np.load(epoch.with_suffix(".npz")))
    assert np.abs(vectors["encoder"] - reference(name)["encoder"]).max() > 0.01


@pytest.mark.parametrize("name", REAL)
def test_every_layer_of_a_german_model_matches(shared, name):
    folder = shared / "allennlp" / name
    about = json.loads((folder / "reference.json").read_text())
    targets = [*about["words"], *in_context(map(" ".join, about["sentences"]))]
    for epoch, file in {None: "reference.npz", **about.get("epochs", {})}.items():
        arrays = np.load(folder / file)
        checkpoint = epoch and folder / epoch
        vectors = probing.embed(
            folder / "model.tar.gz", targets, checkpoint=checkpoint, on_notice=id
        )
        for layer, width in about["layers"].items():
            rows = [
                np.broadcast_to(arrays[f"sentences/{n}/{layer}"], (len(sentence), width))
                for n, sentence in enumerate(about["sentences"])
            ]
            expected = np.concatenate([arrays[f"words/{layer}"], *rows])
            assert_same({layer: vectors[layer]}, {layer: expected})


@pytest.mark.parametrize("name", [TAGGER, CLASSIFIER, PARSER])
def test_a_sentence_is_the_mean_of_its_words(name):
    texts = [text for text in ASKED_SENTENCES if words_in(text) == text.split(" ")]
    vectors, found, _ = embed_all(archive(name), texts, sentences=True)
    rows = [[TARGETS.index(word) for word in in_context([text])] for text in texts]
    means = {layer: [reference(name)[layer][own].mean(0) for own in rows] for layer in vectors}
    assert_same(vectors, means)
    assert found.any()


def test_the_first_position_of_a_sentence_in_pieces_is_its_special_token():
    model, texts = archive("bert_classifier_2.10.1"), ASKED_SENTENCES[:2]
    first, _, _ = embed_all(model, texts, sentences=True, pooling="first")
    mean, _, _ = embed_all(model, texts, sentences=True)
    lowest = next(layer for layer in first if layer.endswith("hidden.0"))
    np.testing.assert_allclose(*first[lowest], atol=1e-6)
    assert not np.allclose(*mean[lowest], atol=1e-3)
