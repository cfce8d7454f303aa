import gzip

import fasttext
import numpy as np
import pytest
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from hypothesis import given
from hypothesis import strategies as st

from probing import InputError
from probing.sources.static.subwords import ngram_buckets
from tests.probing.sources.tables import WORDS, extract, kinds, save

KNOWN = [*WORDS, "</s>", "дом", "語"]
UNKNOWN = ["Häusern", "x", "домами", "😀é"]
MODELS = {
    "skip-gram": {"bucket": 300},
    "single letters": {"bucket": 300, "minn": 1, "maxn": 2},
    "no subwords": {"maxn": 0},
    "classifier": {"bucket": 300, "minn": 2, "maxn": 4, "wordNgrams": 2},
}


def train(folder, kind, quantized=False):
    """The library's model with random weights, since its training diverges on so little text."""
    labels = ["__label__a", "__label__b"] if kind == "classifier" else []
    (folder / "text").write_bytes((" ".join([*labels, *WORDS, "дом", "語"]) + "\n").encode())
    trainer = fasttext.train_supervised if labels else fasttext.train_unsupervised
    settings = {"dim": 4, "minCount": 1, "epoch": 0, "thread": 1, "verbose": 0, **MODELS[kind]}
    model = trainer(str(folder / "text"), **settings)
    weights = np.random.default_rng(0).normal(size=model.get_input_matrix().shape)
    model.set_matrices(weights, model.get_output_matrix())
    if quantized:
        model.quantize()
    model.save_model(str(folder / "model.bin"))
    return folder / "model.bin"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("fasttext"), "skip-gram")


@pytest.mark.parametrize("kind", MODELS)
def test_vectors_equal_the_librarys(tmp_path, kind):
    path = train(tmp_path, kind)
    library = fasttext.load_model(str(path))
    expected = [library.get_word_vector(word) for word in KNOWN + UNKNOWN]
    extraction = extract(path, KNOWN + UNKNOWN)
    assert np.abs(expected).max() > 0.01
    np.testing.assert_allclose(extraction.vectors["vectors"], expected, atol=1e-6)
    assert extraction.found.tolist() == [word in KNOWN for word in KNOWN + UNKNOWN]
    assert kinds(extraction) == ([] if kind == "no subwords" else ["subwords"])


def test_gensims_object_gives_the_same_as_the_file(model):
    words = WORDS + UNKNOWN
    ours, gensims = extract(model, words), extract(load_facebook_vectors(str(model)), words)
    np.testing.assert_allclose(ours.vectors["vectors"], gensims.vectors["vectors"], atol=1e-6)
    np.testing.assert_array_equal(ours.found, gensims.found)


def in_early_format(path):
    """The model without its magic number, its version and all that is about quantizing."""
    content, library = path.read_bytes(), fasttext.load_model(str(path))
    inputs, outputs = (
        16 + matrix.nbytes for matrix in (library.get_input_matrix(), library.get_output_matrix())
    )
    vocabulary = content[92 : -inputs - outputs - 2]
    matrices = content[-inputs - outputs - 1 : -outputs - 1] + content[-outputs:]
    return content[8:84] + vocabulary + matrices


def test_an_early_model_gives_gensims_vectors(tmp_path, model):
    path, words = save(tmp_path, {"early": in_early_format(model)}), KNOWN + UNKNOWN
    extraction = extract(path, words)
    expected = load_facebook_vectors(str(path))[words]
    np.testing.assert_allclose(extraction.vectors["vectors"], expected, atol=1e-6)
    assert extraction.found.tolist() == [word in KNOWN for word in words]
    for size in (80, 400, path.stat().st_size - 1):
        with pytest.raises(InputError, match="cut short"):
            extract(save(tmp_path, {"cut": path.read_bytes()[:size]}))


def test_a_vector_depends_neither_on_other_words_nor_on_packing(tmp_path, model):
    packed = save(tmp_path, {"model": gzip.compress(model.read_bytes())})
    alone = extract(packed, ["Häusern"]).vectors["vectors"][0]
    np.testing.assert_array_equal(extract(model, UNKNOWN + KNOWN).vectors["vectors"][0], alone)


@given(st.lists(st.text(max_size=8), max_size=5), st.integers(1, 4), st.integers(0, 4))
def test_ngram_buckets_equal_gensims(words, shortest, more):
    owners, buckets = ngram_buckets(
        [word.encode() for word in words], shortest, shortest + more, 97
    )
    for position, word in enumerate(words):
        expected = ft_ngram_hashes(word, shortest, shortest + more, 97)
        assert sorted(buckets[owners == position]) == sorted(expected)


def test_a_quantized_model_is_told_how_to_export(tmp_path):
    path = train(tmp_path, "classifier", quantized=True)
    with pytest.raises(InputError, match=r"quantized.*print-word-vectors"):
        extract(path)


def test_florets_files_are_not_taken_for_fasttexts(tmp_path, model):
    content = model.read_bytes()
    with_mode_and_hash_count = content[:52] + np.array([2, 2], "<i4").tobytes() + content[52:]
    table = b"2 3 3 6 2 2166136261 < >\n0 0.1 0.2 0.3 \n1 0.4 0.5 0.6 \n"
    for floret in (with_mode_and_hash_count, table):
        with pytest.raises(InputError, match="is from floret"):
            extract(save(tmp_path, {"model": floret}), ["1"])


def test_a_cut_anywhere_is_refused(tmp_path, model):
    content = model.read_bytes()
    for size in [*range(4, 400, 3), *range(400, len(content), 97), len(content) - 1]:
        with pytest.raises(InputError, match="cut short"):
            extract(save(tmp_path, {"model": content[:size]}))


@given(st.integers(4, 330), st.binary(min_size=1, max_size=4))
def test_any_damage_gives_a_result_or_our_own_error(model, start, noise):
    content = bytearray(model.read_bytes())
    content[start : start + len(noise)] = noise
    try:
        extraction = extract(save(model.parent, {"damaged": content}), KNOWN + UNKNOWN)
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert np.isfinite(extraction.vectors["vectors"]).all()
