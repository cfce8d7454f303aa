import copy

import numpy as np
import pytest
import torch

import probing
from probing.sources.transformer import encoding
from probing.sources.transformer.network import Network
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import IN_SENTENCES, WORDS, assert_layers_equal

TARGETS = [*WORDS, *IN_SENTENCES]


def expected(kind, pair, targets, **options):
    start = tiny.KINDS[kind][1] == "bytes"
    return tiny.hidden_states(*pair, targets, start=start, **options)


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_every_layer_equals_hidden_states(kind, tmp_path):
    states = expected(kind, tiny.save(tmp_path, kind), TARGETS)

    arrays = probing.embed(tmp_path, TARGETS)

    assert_layers_equal(arrays, states)
    assert arrays["found"].all()
    assert [layer.width for layer in probing.layers(tmp_path)] == [s.shape[1] for s in states]
    assert_layers_equal(probing.embed(tmp_path, TARGETS, layers="hidden.0,hidden.1"), states[:2])


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
@pytest.mark.filterwarnings("ignore:.*the same vector")
@pytest.mark.parametrize("pooling", ["first", "last"])
def test_pooling(kind, pooling):
    pair = tiny.build(kind)
    arrays = probing.embed(pair, TARGETS, pooling=pooling)
    assert_layers_equal(arrays, expected(kind, pair, TARGETS, pooling=pooling))
    assert not np.allclose(arrays["hidden.3"], probing.embed(pair, TARGETS)["hidden.3"], atol=0.01)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_nothing_depends_on_order_batch_size_or_workers(kind, monkeypatch):
    pair = tiny.build(kind)
    forward = probing.embed(pair, TARGETS)["hidden.3"]
    assert np.array_equal(probing.embed(pair, TARGETS[::-1])["hidden.3"][::-1], forward)
    monkeypatch.setitem(encoding.BATCH_TOKENS, "cpu", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 4)
    monkeypatch.setattr(torch, "set_num_threads", lambda count: None)
    np.testing.assert_allclose(probing.embed(pair, TARGETS)["hidden.3"], forward, atol=1e-5)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_words_without_known_pieces_are_not_covered(kind):
    pair = tiny.build(kind)
    arrays = probing.embed(pair, ["Hund", "\u200b", "", "☃", "Hund☃", InSentence("der  Hund", 1)])
    assert arrays["found"].tolist() == [True, False, False, False, False, False]
    assert not arrays["hidden.3"][[1, 2, 5]].any()
    np.testing.assert_allclose(arrays["hidden.3"][3], expected(kind, pair, ["☃"])[3][0], atol=1e-5)


def test_a_word_that_looks_like_a_special_token_is_text():
    model, tokenizer = tiny.build("gpt2")
    arrays = probing.embed((model, tokenizer), ["<unk>"], pooling="last", layers="hidden.0")
    state = model.transformer.wte.weight[tokenizer.convert_tokens_to_ids(">")]
    assert arrays["found"].all()
    offsets = torch.from_numpy(arrays["hidden.0"][0]) - state - model.transformer.wpe.weight
    assert offsets.abs().amax(1).min() < 1e-6


@pytest.mark.parametrize(("kind", "room"), [("bert", 7), ("roberta", 5), ("neox", 8)])
def test_a_long_sentence_keeps_a_window_around_the_target(kind, room):
    pair = tiny.build(kind, max_position_embeddings=9)
    single = [w for w in WORDS if w.isalpha() and len(pair[1].tokenize(f" {w}")) == 1]
    words = np.random.default_rng(0).choice(single, 60).tolist()
    before = room - 1 if kind in tiny.DECODERS else room // 2
    windows = [
        InSentence(" ".join(words[:room]), 0),
        InSentence(" ".join(words[30 - before : 30 - before + room]), before),
        InSentence(" ".join(words[-room:]), room - 1),
    ]

    # A decoder has all that it would read of the first word's sentence.
    cut = 2 if kind in tiny.DECODERS else 3

    with pytest.warns(UserWarning, match=f"The text of {cut} of the 3 words is longer than"):
        arrays = probing.embed(pair, [InSentence(" ".join(words), n) for n in (0, 30, 59)])

    assert_layers_equal(arrays, expected(kind, pair, windows))
    with pytest.warns(UserWarning, match="The text of 1 of the 2 words"):
        assert probing.embed(pair, ["Hund-" * 30 + "e", "Hund"])["hidden.3"].any(axis=1).all()


@pytest.fixture
def batches(monkeypatch):
    """Every batch that is run."""
    seen, run = [], Network.vectors
    monkeypatch.setattr(Network, "vectors", lambda self, b: seen.append(b) or run(self, b))
    return seen


def test_each_sentence_is_encoded_once(batches):
    probing.embed(tiny.build("bert"), IN_SENTENCES)
    assert sum(len(batch.ids) for batch in batches) == len(tiny.TEXT) < len(IN_SENTENCES)


@pytest.mark.parametrize(
    ("kind", "shares"),
    [("gpt2", True), ("llama", True), ("mistral", False), ("mamba", False), ("lfm2", False)],
)
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_decoder_shares_prefixes_where_that_changes_nothing(kind, shares, precision, batches):
    probing.embed(tiny.build(kind), WORDS, precision=precision, on_notice=print)
    assert (batches[-1].sees is not None) == shares


@pytest.mark.parametrize("layer", [1, 2])
def test_convolutions_below_the_first_attention_block_do_not_see_other_words(layer):
    # The ends of these long words lie in the tree as they do in their own inputs.
    pair, words = (
        tiny.build("lfm2"),
        [*WORDS, *(f"{letter}xyzxyzxyzxyzxyzxyzxyzxyzxyz" for letter in "ABCDEFGHIJKLM")],
    )
    name = f"hidden.{layer}"
    arrays = probing.embed(pair, words, layers=name)
    np.testing.assert_allclose(arrays[name], expected("lfm2", pair, words)[layer], atol=1e-4)


@pytest.mark.parametrize("kind", ["mamba", "falcon-mamba", "mamba2", "rwkv"])
def test_the_lowest_layer_of_a_recurrent_model_is_its_embeddings(kind):
    model, tokenizer = tiny.build(kind)
    rows = model.get_input_embeddings().weight[tokenizer.encode(" den")]
    arrays = probing.embed((model, tokenizer), ["den"])
    np.testing.assert_allclose(arrays["hidden.0"][0], rows.detach().mean(0), atol=1e-6)


def test_a_loaded_rwkv_keeps_its_weights():
    model, tokenizer = tiny.build("rwkv", rescale_every=2)
    before = copy.deepcopy(model.state_dict())
    probing.embed((model, tokenizer), WORDS)
    torch.testing.assert_close(model.state_dict(), before)


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5", "mpnet", "deberta"])
def test_layers_above_the_highest_see_only_the_trial(kind):
    model, tokenizer = tiny.build(kind)
    blocks = next(m for m in model.modules() if isinstance(m, torch.nn.ModuleList) and len(m) == 3)
    calls = []
    blocks[1].register_forward_hook(lambda *_: calls.append(1))
    probing.embed((model, tokenizer), WORDS, layers="hidden.1")
    assert len(calls) == 1


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5", "llama"])
def test_bfloat16_stays_close(kind, tmp_path):
    tiny.save(tmp_path, kind, initializer_range=0.05)
    exact = probing.embed(tmp_path, WORDS)["hidden.3"]
    rounded = probing.embed(tmp_path, WORDS, precision="bfloat16")["hidden.3"]
    assert rounded.dtype == np.float32
    assert not np.array_equal(rounded, exact)
    assert torch.cosine_similarity(torch.tensor(exact), torch.tensor(rounded)).min() > 0.999


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_cuda_equals_hidden_states(kind):
    pair = tiny.build(kind)
    assert_layers_equal(probing.embed(pair, TARGETS, device="cuda"), expected(kind, pair, TARGETS))


def test_a_loaded_model_is_left_as_it_was():
    model, tokenizer = tiny.build("bert")
    states, threads = expected("bert", (model, tokenizer), WORDS), torch.get_num_threads()
    model.train()

    assert_layers_equal(probing.embed((model, tokenizer), WORDS), states)
    probing.embed((model, tokenizer), WORDS, precision="bfloat16", layers="hidden.1")

    assert all(module.training and not module._forward_pre_hooks for module in model.modules())
    assert {weight.dtype for weight in model.parameters()} == {torch.float32}
    assert torch.get_num_threads() == threads


def test_a_loaded_model_needs_its_own_tokenizer():
    model, _ = tiny.build("bert", vocab_size=100)
    with pytest.raises(InputError, match=r"the pair \(model, tokenizer\)"):
        probing.embed(model, WORDS)
    with pytest.raises(InputError, match="tokenizer does not belong"):
        probing.embed((model, tiny.tokenizer_of("bytes")), WORDS)


def test_a_model_with_more_layers_than_its_config_is_refused():
    model, tokenizer = tiny.build("bert")
    model.bert.encoder.layer.append(copy.deepcopy(model.bert.encoder.layer[0]))
    with pytest.raises(InputError, match="layers, and its config describes"):
        probing.embed((model, tokenizer), WORDS)


def test_a_diverged_model_is_refused():
    model, tokenizer = tiny.build("bert")
    model.bert.encoder.layer[1].output.dense.bias.data[0] = torch.nan
    with pytest.raises(InputError, match=r"hidden\.2 of .* gives NaN"):
        probing.embed((model, tokenizer), WORDS)
