from functools import partial

import numpy as np
import pytest
import torch

import probing
from probing.sources.transformer import products
from probing.sources.transformer.attention import short_attention
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import IN_SENTENCES, WORDS, assert_layers_equal

TARGETS = [*WORDS, *IN_SENTENCES]


@pytest.fixture(autouse=True)
def small_products_count(monkeypatch):
    monkeypatch.setattr(products, "FEWEST_PRODUCTS", 0)
    monkeypatch.setattr(products, "MANY_ROWS", 1)


@pytest.fixture
def multiplied(monkeypatch):
    """The rows of every product, and its kind of GELU."""
    seen, multiply = [], products.QuickProducts.multiply

    def record(self, product, approximate=None):
        seen.append((product.rows, approximate))
        return multiply(self, product, approximate)

    monkeypatch.setattr(products.QuickProducts, "multiply", record)
    return seen


def with_biases(kind, **changes):
    model, tokenizer = tiny.build(kind, **changes)
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(weight, std=0.3)
    return model, tokenizer


def assert_equals_hidden_states(kind, pair, targets, layers=None):
    states = tiny.hidden_states(*pair, targets, start=tiny.KINDS[kind][1] == "bytes")
    arrays = probing.embed(pair, targets, layers=layers)
    if layers is None:
        assert_layers_equal(arrays, states)
    else:
        np.testing.assert_allclose(arrays[layers], states[int(layers[-1])], atol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "albert", "deberta", "modernbert", "gpt2", "llama"])
def test_packed_weights_give_hidden_states(kind):
    assert_equals_hidden_states(kind, with_biases(kind), TARGETS)


@pytest.mark.parametrize(("kind", "gelu"), [("bert", "none"), ("gpt2", "tanh")])
@pytest.mark.parametrize("layers", [None, "hidden.2"])
def test_the_top_block_multiplies_only_what_is_read(kind, gelu, layers, multiplied):
    pair, target = with_biases(kind), IN_SENTENCES[1]
    assert_equals_hidden_states(kind, pair, [target], layers)

    word = target.sentence.split()[target.position]
    read = len(pair[1].tokenize(f" {word}"))
    assert multiplied[-3:] == [(read, None), (read, gelu), (read, None)]
    assert multiplied[-4][0] > read


def test_a_convolution_above_the_last_attention_gets_every_position():
    pair = with_biases("lfm2", layer_types=["conv", "full_attention", "conv"])
    assert_equals_hidden_states("lfm2", pair, IN_SENTENCES)


def test_a_product_that_is_used_beside_its_gelu_is_computed():
    model, tokenizer = with_biases("bert")
    activation = model.bert.encoder.layer[0].intermediate.intermediate_act_fn
    activation.register_forward_hook(lambda _, given, result: result + given[0])
    assert_equals_hidden_states("bert", (model, tokenizer), TARGETS)


@pytest.mark.parametrize(("most", "copies"), [(1e6, True), (1e3, False)])
def test_only_a_small_model_has_a_packed_copy(most, copies, monkeypatch):
    monkeypatch.setattr(products, "MOST_PACKED", most)
    model, _ = tiny.build("bert")
    weight = model.bert.encoder.layer[0].intermediate.dense.weight
    product = products.Product(torch.ones(2, 16), weight)
    assert (products.PackedWeights(model).of(product) is not weight) == copies


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("scale", [None, 0.9])
def test_short_attention_is_as_exact_as_torchs(dtype, scale):
    torch.manual_seed(0)
    heads = [torch.randn(40, 5, 3, 8).to(dtype).transpose(1, 2) for _ in range(3)]
    attention = partial(torch.nn.functional.scaled_dot_product_attention, scale=scale)
    exact = attention(*(each.double() for each in heads))
    error = (short_attention(*heads, scale=scale) - exact).norm() / exact.norm()
    assert error <= max(1e-6, (attention(*heads) - exact).norm() / exact.norm())
