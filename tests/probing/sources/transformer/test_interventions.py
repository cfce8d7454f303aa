"""Shifts against a plain forward hook, one sentence at a time."""

import copy
from contextlib import contextmanager

import numpy as np
import pytest
import torch
import transformers as tf

from probing.causal.own_pairs import own_pairs
from probing.sources.transformer.interventions.questions import questions_of
from probing.sources.transformer.interventions.sweep import Intervener
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.transformer.test_head import masked_model, opened, with_mask

PAIRS = own_pairs(
    [
        ("der [Hund] jagt die Katze", "der Hund spielen die Katze"),
        (
            "die [Kinder] mit den Hunden vor dem Haus spielen .",
            "die Kinder mit den Hunden vor dem Haus jagt .",
        ),
        ("wir haben den [Häusern] neue Dächer gegeben", "wir haben den Häusern neue Katze gegeben"),
        ("[Straßen] führen zum Bahnhof", "Straßen Garten zum Bahnhof"),
        ("wir haben die [Katze] in den Garten", "wir haben die Katze und den Garten"),
    ]
)
CUE_LAST = own_pairs([("dem Haus jagt der [Hund] .", "dem Haus spielen der Hund .")])
BLOCKS = {
    "gpt2": "transformer.h",
    "llama": "model.layers",
    "neox": "gpt_neox.layers",
    "mistral": "model.layers",  # with a sliding window of 3
    "mamba": "backbone.layers",  # without attention
    "bloom": "transformer.h",
    "opt": "model.decoder.layers",
    "rwkv": "rwkv.blocks",
    "Bert": "bert.encoder.layer",
    "XLMRoberta": "roberta.encoder.layer",
    "DistilBert": "distilbert.transformer.layer",
    "ModernBert": "model.layers",
    "ConvBert": "convbert.encoder.layer",  # its convolutions see padding
}
LAYERS = [0, 1, 2]


def model_of(kind):
    if kind in tiny.DECODERS:
        return tiny.build(kind)
    model, tokenizer = masked_model(kind)
    return model, with_mask("unigram") if kind == "XLMRoberta" else tokenizer


def shifts_for(pairs, width=16):
    return np.random.default_rng(0).normal(0, 0.5, (4, len(pairs), width)).astype(np.float32)


def swept(pair_of_model, pairs, shifts, layers=LAYERS):
    with opened(pair_of_model).session_with_head() as session:
        model = session.language_model
        intervener = Intervener(model, questions_of(model, pairs))
        sweep = intervener.sweep(layers, lambda at, rows: [shifts[at, rows], 0 * shifts[at, rows]])
    return sweep, intervener.takes_shortcuts


@contextmanager
def shifting(module, positions, shift):
    def add(module, arguments):
        states = arguments[0].clone()
        states[0, positions] += torch.from_numpy(shift)
        return states, *arguments[1:]

    with module.register_forward_pre_hook(add), torch.no_grad():
        yield


def by_hook(model, tokenizer, module, pair, shift):
    """The log-odds, from whole sentences and whole logits."""
    is_masked = "MaskedLM" in type(model).__name__
    longer = len(pair.bad) - len(pair.good)
    moved = longer if pair.cue > pair.target else 0
    scores = []
    for text, (start, end), cue in [
        (pair.good, pair.target, pair.cue),
        (pair.bad, (pair.target[0], pair.target[1] + longer), [at + moved for at in pair.cue]),
    ]:
        encoded = tokenizer(text, return_offsets_mapping=True)
        ids, offsets = encoded["input_ids"], encoded["offset_mapping"]
        if ids[0] != tokenizer.bos_token_id:
            ids, offsets = [tokenizer.bos_token_id, *ids], [(0, 0), *offsets]
        spaces = {at for at, i in enumerate(ids) if tokenizer.convert_ids_to_tokens(i) in "Ġ▁"}
        own = [at for at, (a, b) in enumerate(offsets) if a < cue[1] and b > cue[0]]
        form = [at for at, (a, b) in enumerate(offsets) if a < end and b > start - 1]
        score = 0
        for at in form:
            seen = [
                tokenizer.mask_token_id if at <= n <= form[-1] else i for n, i in enumerate(ids)
            ]
            with shifting(module, sorted({*own} - spaces), shift):
                logits = model(torch.tensor([seen if is_masked else ids])).logits[0]
            if not (is_masked and at in spaces and shared_space(tokenizer, pair)):
                score += logits[at if is_masked else at - 1].log_softmax(0)[ids[at]].item()
        scores.append(score)
    return scores[0] - scores[1]


def shared_space(tokenizer, pair):
    """Whether both forms follow a piece that is only a space, which is then part of neither."""
    words = (text[pair.target[0] :] for text in (pair.good, pair.bad))
    return all(tokenizer.tokenize(word)[0] == "▁" for word in words)


@pytest.mark.parametrize("kind", BLOCKS)
def test_a_shift_equals_a_plain_forward_hook_and_a_zero_shift_changes_nothing(kind):
    model, tokenizer = model_of(kind)
    pairs = PAIRS if kind in tiny.DECODERS else PAIRS + CUE_LAST
    shifts = shifts_for(pairs)
    sweep, took_shortcuts = swept((model, tokenizer), pairs, shifts)
    assert took_shortcuts == (kind != "ConvBert")
    for layer in LAYERS:
        block = model.get_submodule(BLOCKS[kind])[layer]
        expected = [
            by_hook(model, tokenizer, block, *each)
            for each in zip(pairs, shifts[layer], strict=True)
        ]
        shifted, by_zero = sweep.after[layer]
        assert shifted == pytest.approx(expected, abs=2e-4)
        assert by_zero == pytest.approx(sweep.before, abs=1e-4)
        assert np.abs(shifted - sweep.before).max() > 5e-3


def test_the_last_layer_is_what_the_head_reads():
    model, tokenizer = tiny.build("gpt2")
    shifts = shifts_for(PAIRS)
    sweep, _ = swept((model, tokenizer), PAIRS, shifts, [3])
    expected = [
        by_hook(model, tokenizer, model.lm_head, *each)
        for each in zip(PAIRS, shifts[3], strict=True)
    ]
    assert sweep.after[3][0] == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("kind", ["gpt2", "Albert"])
def test_a_cues_vectors_are_the_models_hidden_states(kind):
    model, tokenizer = model_of(kind)
    with opened((model, tokenizer)).session_with_head() as session:
        questions = questions_of(session.language_model, PAIRS)
        prompts = [question[0] for question in questions]
        vectors = Intervener(session.language_model, questions).vectors(prompts, [0, 1, 2, 3])
    prompt = prompts[1]
    pieces = tokenizer.convert_ids_to_tokens([prompt.ids[at] for at in prompt.cue])
    assert "".join(piece.strip("Ġ#") for piece in pieces) == "Kinder"
    with torch.no_grad():
        states = model(torch.tensor([prompt.ids]), output_hidden_states=True).hidden_states
    for layer, state in enumerate(states):
        assert vectors[layer][1] == pytest.approx(state[0, prompt.cue].mean(0), abs=1e-5)


def test_a_form_that_starts_the_other_one_is_scored_with_its_end():
    model, tokenizer = tiny.build("gpt2")
    (pair,) = own_pairs([("[die] Hund .", "die Hundx .")])
    sweep, _ = swept((model, tokenizer), [pair], shifts_for([pair]))

    def score(text):
        ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer(text)["input_ids"]]])
        return -model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)

    assert tokenizer.tokenize(pair.bad)[-3:] == ["x", "Ġ", "."]
    assert sweep.before[0] == pytest.approx(score("die Hund ") - score("die Hundx "), abs=1e-4)


def test_pairs_that_a_model_cannot_be_asked_have_their_reason():
    unknown = own_pairs(
        [("der [Hund] ☃", "der Hund jagt"), ("[der] a" + " a" * 70, "der 1" + " a" * 70)]
    )
    with opened(tiny.build("gpt2")).session_with_head() as session:
        assert "comes after" in questions_of(session.language_model, CUE_LAST)[0]
    with opened(masked_model()).session_with_head() as session:
        spelling, length = questions_of(session.language_model, unknown)
    assert "cannot spell" in spelling
    assert "longer than" in length


def test_a_model_whose_blocks_hold_only_a_part_of_its_stream_is_refused():
    config = tf.XLMConfig(vocab_size=400, emb_dim=16, n_layers=2, n_heads=2)
    model = tf.XLMWithLMHeadModel(config).eval(), copy.deepcopy(with_mask("wordpiece"))
    with pytest.raises(InputError, match="not a stack of blocks"):
        swept(model, PAIRS, shifts_for(PAIRS), [0])
