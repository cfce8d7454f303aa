"""Published models, downloaded by name, against their own `hidden_states`."""

import numpy as np
import pytest
import transformers

import probing
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.neural.tiny import (
    IN_SENTENCES,
    WORDS,
    assert_layers_equal,
    hidden_states,
)

pytestmark = pytest.mark.slow

MINI = "sentence-transformers/all-MiniLM-L6-v2"
TARGETS = [*WORDS, "evlerinizden", "домами", "geht's", "E-Mail", *IN_SENTENCES]


def embed(name, targets, **options):
    try:
        return probing.embed(name, targets, **options)
    except InputError as error:
        if "cannot be reached" in str(error):
            pytest.skip(str(error))
        raise


def expected(name, targets):
    model = transformers.AutoModel.from_pretrained(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    return hidden_states(model, tokenizer, targets, start="gpt2" in name)


@pytest.mark.parametrize(
    "name",
    [
        "google-bert/bert-base-multilingual-cased",
        "FacebookAI/xlm-roberta-base",
        MINI,
        "distilbert/distilgpt2",
        "google-t5/t5-small",
    ],
)
def test_every_layer_equals_hidden_states(name):
    arrays = embed(name, TARGETS)
    assert_layers_equal(arrays, expected(name, TARGETS))
    assert arrays["found"][: len(WORDS)].all()


def test_the_onnx_export_equals_the_model_that_it_came_from():
    assert_layers_equal(embed("Xenova/all-MiniLM-L6-v2", TARGETS), expected(MINI, TARGETS))


@pytest.mark.parametrize("name", ["FacebookAI/xlm-roberta-base", "distilbert/distilgpt2"])
def test_a_sentence_past_the_length_and_a_word_without_pieces(name):
    arrays = embed(name, [InSentence("der Hund " * 700, 1201), ""], layers="hidden.1")
    assert arrays["found"].tolist() == [True, False]


def test_bfloat16_stays_close():
    name = "google-bert/bert-base-multilingual-cased"
    exact, rounded = (embed(name, WORDS[:12], precision=p) for p in ("float32", "bfloat16"))
    for layer in list(exact)[:-1]:
        lengths = np.linalg.norm(exact[layer], axis=1) * np.linalg.norm(rounded[layer], axis=1)
        assert ((exact[layer] * rounded[layer]).sum(1) / lengths).min() > 0.999
