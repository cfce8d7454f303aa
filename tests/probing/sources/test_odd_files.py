"""The real samples in ../shared."""

import json

import numpy as np
import pytest
from gensim.models import KeyedVectors

from probing import InputError
from tests.probing.sources.tables import extract, kinds

SAME = """no-header.txt spaces-in-key.txt white-space-keys.vec number-keys.txt windows.vec tabs.tsv
blank-lines.vec exponents.vec decimal-commas.vec head.vec duplicates.vec lower-case.vec nfd.vec
concept-prefix.txt pos-suffix.vec newlines.bin no-newlines.bin cut-key.bin gzip-named.vec
from-a-mac.zip"""


@pytest.fixture
def read(shared):
    words = (shared / "odd-files/words.txt").read_text().split()
    return lambda name: extract(shared / "odd-files" / name, words)


@pytest.mark.parametrize("name", SAME.split())
def test_an_odd_file_gives_the_vectors_of_the_clean_one(read, name):
    assert read(name).vectors_checksum == read("clean.vec").vectors_checksum


@pytest.mark.parametrize("name", ["nan-row.vec", "short-row.vec"])
def test_a_damaged_row_is_left_out(read, name):
    assert np.flatnonzero(~read(name).found).tolist() == [4]
    assert kinds(read(name)) == ["damaged-rows"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut-short.vec", "cut short"),
        ("cut-short.vec.gz", "cut short"),
        ("all-nan.txt", "no finite values"),
        ("web-page.vec", "web page"),
        ("git-lfs.vec", "git lfs pull"),
        ("../vectors/de.gensim.kv", "save_word2vec_format"),
    ],
)
def test_a_refusal_names_the_cause(read, name, cause):
    with pytest.raises(InputError, match=cause):
        read(name)


@pytest.mark.parametrize("name", ["de.word2vec.txt", "de.word2vec.bin"])
def test_real_vectors_equal_gensims(shared, name):
    path = shared / "vectors" / name
    expected = KeyedVectors.load_word2vec_format(path, binary=name.endswith("bin"))
    vectors = extract(path, expected.index_to_key).vectors["vectors"]
    np.testing.assert_array_equal(vectors, expected.vectors)


def test_a_real_fasttext_model_gives_the_librarys_vectors(shared):
    expected = json.loads((shared / "vectors/de.fasttext.expected.json").read_text())
    extraction = extract(shared / "vectors/de.fasttext.bin", list(expected))
    np.testing.assert_allclose(extraction.vectors["vectors"], list(expected.values()), atol=2e-6)
    assert extraction.found.tolist() == [True] * 15 + [False] * 15
