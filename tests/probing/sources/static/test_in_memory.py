import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec

from probing import InputError
from tests.probing.sources.tables import VECTORS, WORDS, assert_same, extract

TABLE = dict(zip(WORDS, VECTORS, strict=True))


def test_a_mapping_goes_through_the_lookup():
    assert_same(extract({word.lower(): vector.tolist() for word, vector in TABLE.items()}))


def test_keyed_vectors_and_their_model_are_read():
    model = Word2Vec()
    model.wv = KeyedVectors(5)
    model.wv.add_vectors(WORDS, VECTORS)
    assert_same(extract(model.wv))
    assert_same(extract(model))


def test_tensors_that_need_gradients_are_read():
    import torch

    assert_same(extract(dict(zip(WORDS, torch.tensor(VECTORS, requires_grad=True), strict=True))))


def test_a_row_that_is_not_finite_is_left_out():
    extraction = extract(TABLE | {"ging": [1e300] * 5, 7: [0] * 5})
    assert_same(extraction, missing=["ging"])
    assert extraction.notices[0].examples == ("ging",)


def test_the_sign_of_a_zero_is_no_part_of_the_checksum():
    prints = [extract({"Haus": [value, 1]}).vectors_checksum for value in (0.0, -0.0, 1e-9)]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({}, "no words"),
        ({"Haus": 0, "ging": 1}, "one row of numbers"),
        (TABLE | {"ging": [1, 2]}, "'ging' has 2 values"),
        (np.zeros((2, 2)), "Cannot probe a ndarray"),
    ],
)
def test_what_is_no_table_of_vectors_is_refused(model, cause):
    with pytest.raises(InputError, match=cause):
        extract(model)
