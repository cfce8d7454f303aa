import numpy as np
import pytest

from probing import InputError
from probing_data.task import InSentence
from tests.probing.sources.tables import VECTORS, WORDS, assert_same, extract

TABLE = dict(zip(WORDS, VECTORS, strict=True))


@pytest.mark.parametrize("method", ["get", "__getitem__"])
def test_none_and_key_error_both_mean_unknown(method):
    table = {word: vector for word, vector in TABLE.items() if word != "Haus"}
    extraction = extract(getattr(table, method))
    assert_same(extraction, missing=["Haus"])
    assert extraction.vectors_checksum == extract(table).vectors_checksum


@pytest.mark.parametrize("buffer", [[0.0] * 5, np.zeros(5, dtype=np.float32)])
def test_a_function_may_reuse_its_buffer(buffer):
    def vector_of(word):
        buffer[:] = TABLE[word]
        return buffer

    assert_same(extract(vector_of))


def test_each_word_is_asked_for_once():
    asked = []
    targets = [InSentence("das Haus", 1), InSentence("Haus und Hof", 0)]
    extraction = extract(lambda word: asked.append(word) or [1, 2], targets)
    assert asked == ["Haus"]
    assert extraction.vectors["vectors"].tolist() == [[1, 2], [1, 2]]
    assert [notice.kind for notice in extraction.notices] == ["no-context"]
    assert not extract(TABLE.get).notices


def test_a_function_may_ask_for_the_sentence():
    def place(word, in_text):
        assert in_text.text[in_text.start : in_text.end] == word
        return [in_text.start, len(in_text.text)]

    extraction = extract(
        place, [InSentence("das Haus .", 1), InSentence("Haus und Hof", 0), "Haus"]
    )
    assert extraction.vectors["vectors"].tolist() == [[4, 9], [0, 12], [0, 4]]
    assert not extraction.notices


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda word: [1.0] * len(word), "'Häuser' has 6 values, but the first one has 4"),
        (lambda word: [np.nan, 1], "NaN or infinity for 'Haus'"),
        (lambda word: word, "not a row of numbers"),
        (lambda word: np.ones((2, 3)), r"shape \(2, 3\)"),
        (lambda word: [], "one row of numbers"),
    ],
)
def test_a_bad_vector_is_named(function, cause):
    with pytest.raises(InputError, match=cause):
        extract(function)
