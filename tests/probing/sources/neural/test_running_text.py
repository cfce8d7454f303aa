"""A model is run on text as its language writes it, and a word is found in it by offsets."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st

import probing
from probing.sources.neural.alignment import align
from probing.sources.transformer.tokenizer import study
from probing_data.errors import InputError
from probing_data.spacing import mark_spacing
from probing_data.task import InSentence
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import assert_layers_equal, states_of_spans

# Each as a task stores it, and as it is written.
SENTENCES = {
    "我 的 学生 喜欢 我 的 书 。": "我的学生喜欢我的书。",
    "2004 年 我 的 学生 看 NBA 比赛": "2004年我的学生看NBA比赛",
    "私 は 学生 です": "私は学生です",
    "ฉัน ชอบ แมว": "ฉันชอบแมว",
}
WORDS = ["学生", "です", "แมว"]
TRAINING = (*SENTENCES.values(), "我的书", "我的", "a in the 1")


def unspaced_cases():
    targets, spans = [*WORDS], [(word, 0, len(word)) for word in WORDS]
    for sentence, text in SENTENCES.items():
        end = 0
        for position, token in enumerate(sentence.split(" ")):
            start, end = end, end + len(token)
            targets.append((sentence, position))
            spans.append((text, start, end))
    return targets, spans


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "roberta", "gpt2", "llama"])
def test_chinese_japanese_and_thai_get_no_spaces(kind):
    targets, spans = unspaced_cases()
    pair = tiny.build(kind)[0], tiny.tokenizer_of(tiny.KINDS[kind][1], TRAINING)
    arrays = probing.embed(pair, targets, on_notice=print)
    assert_layers_equal(arrays, states_of_spans(*pair, spans, start=kind == "gpt2"))
    assert arrays["found"].all()


def test_an_onnx_encoder_gets_no_spaces(tmp_path):
    targets, spans = unspaced_cases()
    tiny.export_onnx(tmp_path)
    (tokenizer := tiny.tokenizer_of("framed bytes", TRAINING)).save_pretrained(tmp_path)
    arrays = probing.embed(tmp_path, targets, on_notice=print)
    assert_layers_equal(arrays, states_of_spans(tiny.build("bert")[0], tokenizer, spans))


@pytest.mark.parametrize(("language", "text"), [("zh", "NBA"), ("de", " NBA"), (None, " NBA")])
def test_a_foreign_word_has_a_space_where_the_language_has_spaces(language, text):
    pair = tiny.build("roberta")
    arrays = probing.embed(pair, ["NBA"], language=language)
    assert_layers_equal(arrays, states_of_spans(*pair, [(text, len(text) - 3, len(text))]))


def test_punctuation_follows_its_word_without_a_space():
    pair, text = tiny.build("roberta"), " der Hund, die Katze."
    arrays = probing.embed(pair, [("der Hund , die Katze .", n) for n in (2, 4)])
    assert_layers_equal(arrays, states_of_spans(*pair, [(text, 9, 10), (text, 15, 20)]))


def test_a_tokenizer_without_offsets():
    model, tokenizer = tiny.build("t5")[0], transformers.ByT5Tokenizer()
    targets = [("私 は 学生 です", 2), ("die Häuser , dort", 1)]
    arrays = probing.embed((model, tokenizer), targets)
    for row, (text, own) in enumerate(
        [("私は学生です", slice(6, 12)), (" die Häuser, dort", slice(5, 12))]
    ):
        states = tiny.states_of_input(model, **tokenizer(text))
        np.testing.assert_allclose(arrays["hidden.3"][row], states[3][own].mean(0), atol=1e-4)


@pytest.mark.parametrize("kind", ["wordpiece", "unigram", "prepending", "bytes"])
@given(st.lists(st.tuples(st.text("denHuä", min_size=1, max_size=4), st.booleans()), min_size=1))
def test_without_offsets_a_word_has_the_pieces_that_offsets_give(kind, spaced_tokens):
    sentence = mark_spacing(*zip(*spaced_tokens, strict=True))
    targets = [InSentence(sentence, n) for n in range(len(spaced_tokens))]
    with_offsets = study(tiny.tokenizer_of(kind))
    splitter = replace(with_offsets.splitter, encode_with_offsets=None)
    expected = list(align(targets, with_offsets, "de"))
    if with_offsets.unknown not in expected[0].ids:
        assert list(align(targets, replace(with_offsets, splitter=splitter), "de")) == expected


@pytest.mark.parametrize("kind", ["wordpiece", "unigram"])
@pytest.mark.parametrize("sentence", ["der ￭☃ ￭☃ Hund", "der ☃ ￭den Hund", "☃ ☃ der Hund"])
def test_without_offsets_an_unknown_piece_does_not_shift_its_neighbours(kind, sentence):
    targets = [InSentence(sentence, n) for n in range(4)]
    with_offsets = study(tiny.tokenizer_of(kind))
    without = replace(
        with_offsets, splitter=replace(with_offsets.splitter, encode_with_offsets=None)
    )
    assert list(align(targets, without, "de")) == list(align(targets, with_offsets, "de"))


def test_a_mere_space_is_no_part_of_a_word():
    model, tokenizer = tiny.build("gpt2")
    words = ["տուն", "дом", "בית"]
    assert {tokenizer.tokenize(f" {word}")[0] for word in words} == {"Ġ"}

    vectors = probing.embed((model, tokenizer), words, pooling="first")["hidden.3"]

    for word, vector in zip(words, vectors, strict=True):
        states = tiny.states_of_input(model, input_ids=[0, *tokenizer.encode(f" {word}")])
        np.testing.assert_allclose(vector, states[3][2], atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "options", "said"),
    [
        ("gpt2", {"pooling": "first"}, "In every layer, 3 of the 4 known words"),
        ("roberta", {"pooling": "first"}, "In hidden.0, 3 of the 4 known words"),
        ("roberta", {"pooling": "first", "layers": "hidden.1"}, None),
        ("gpt2", {}, None),
    ],
)
def test_words_that_share_a_vector_are_counted(kind, options, said):
    notices, alike = [], ["գիրք", "տուն", "ձուկ"]
    arrays = probing.embed(tiny.build(kind), [*alike, "den"], on_notice=notices.append, **options)
    lowest = next(iter(arrays.values()))
    assert np.allclose(lowest[:3], lowest[0], atol=1e-5) == bool(said)
    assert [(notice.text[: len(said)], set(notice.examples)) for notice in notices] == (
        [(said, set(alike))] if said else []
    )


def test_embed_composes_its_words():
    words = [normalize("NFD", "Häusern"), (normalize("NFD", "neue Dächer"), 1)]
    pair = tiny.build("xlm-roberta")
    arrays = probing.embed(pair, words)
    assert_layers_equal(
        arrays, tiny.hidden_states(*pair, ["Häusern", InSentence("neue Dächer", 1)])
    )
    assert probing.embed({"Häusern": [1], "Dächer": [2]}.get, words, on_notice=print)["found"].all()


def test_an_index_past_the_sentence_is_refused():
    with pytest.raises(InputError, match="no token 2 in '我的书', which has 1"):
        probing.embed({"书": [1]}, [("我的书", 2)])
