"""Published models, downloaded by name, against their own `hidden_states`."""

import numpy as np
import pytest
import transformers

import probing
from probing.sources.neural import hardware
from probing_data.errors import InputError
from probing_data.spacing import mark_spacing
from probing_data.task import InSentence
from tests.probing.sources.neural.tiny import (
    IN_SENTENCES,
    WORDS,
    assert_layers_equal,
    hidden_states,
    states_of_spans,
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
    with pytest.warns(UserWarning, match="The text of 1 of the 2 words is longer"):
        arrays = embed(name, [InSentence("der Hund " * 700, 1201), ""], layers="hidden.1")
    assert arrays["found"].tolist() == [True, False]


def test_bfloat16_stays_close():
    name = "google-bert/bert-base-multilingual-cased"
    exact, rounded = (embed(name, WORDS[:12], precision=p) for p in ("float32", "bfloat16"))
    for layer in list(exact)[:-1]:
        lengths = np.linalg.norm(exact[layer], axis=1) * np.linalg.norm(rounded[layer], axis=1)
        assert ((exact[layer] * rounded[layer]).sum(1) / lengths).min() > 0.999


def test_chinese_equals_hidden_states_on_the_treebanks_own_text(shared):
    name, targets, spans = "FacebookAI/xlm-roberta-base", [], []
    treebank = (shared / "corpora/ud/zh_gsd-ud-test.conllu").read_text(encoding="utf-8")
    for block in treebank.split("\n\n")[:20]:
        lines = block.split("\n")
        text = next(line for line in lines if line.startswith("# text = "))[len("# text = ") :]
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        spaced = [False, *("SpaceAfter=No" not in row[9] for row in rows)]
        sentence, end = mark_spacing([row[1] for row in rows], spaced), 0
        for position, row in enumerate(rows):
            start = text.index(row[1], end)
            end = start + len(row[1])
            targets.append((sentence, position))
            spans.append((text, start, end))
    model = transformers.AutoModel.from_pretrained(name)
    states = states_of_spans(model, transformers.AutoTokenizer.from_pretrained(name), spans)

    assert_layers_equal(embed(name, targets, language="zh", on_notice=print), states)


def test_armenian_words_are_not_their_leading_space():
    words = ["տուն", "գիրք", "Երևան", "ջուր", "քար"]
    with pytest.warns(UserWarning, match="have the same vector as another word"):
        arrays = embed("distilbert/distilgpt2", words, pooling="first", layers="hidden.6")
    assert len(np.unique(arrays["hidden.6"].round(1), axis=0)) > 1


@pytest.mark.parametrize(
    ("name", "precision"),
    [("EleutherAI/pythia-70m", "float32"), ("distilbert/distilgpt2", "bfloat16")],
)
def test_auto_is_bfloat16_only_where_that_is_harmless(name, precision, monkeypatch):
    monkeypatch.setattr(hardware, "_has_bfloat16", lambda on_gpu: True)
    chosen, forced = (embed(name, WORDS, precision=each) for each in ("auto", precision))
    assert np.array_equal(chosen["hidden.6"], forced["hidden.6"])
