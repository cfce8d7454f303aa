"""`auto` is bfloat16 only where a trial shows that it changes little."""

from contextlib import ExitStack

import numpy as np
import pytest

import probing
from probing.pipeline.extract import agree_on_precision
from probing.sources import open_source
from probing.sources.neural import hardware
from probing.spec import Options
from probing_data.progress import silent
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS

LAYERS = [f"hidden.{n}" for n in range(4)]


@pytest.fixture(autouse=True)
def capable_hardware(monkeypatch):
    monkeypatch.setattr(hardware, "_has_bfloat16", lambda on_gpu: True)


def robust(kind="neox"):
    return tiny.build(kind, initializer_range=0.02)


def fragile():
    """Its queries and keys have a large part in common, as Pythia's have late in training."""
    model, tokenizer = tiny.build("neox", rotary_pct=0.25)
    bias = model.gpt_neox.layers[1].attention.query_key_value.bias.data
    bias.view(2, 3, 8)[:, :2, 2:] = 300
    return model, tokenizer


def opened(pair):
    return open_source(pair, Options(precision="auto"), ExitStack())


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_auto_is_bfloat16_where_that_changes_little(kind):
    assert opened(robust(kind)).session().embed(WORDS[:4], LAYERS, silent).precision == "bfloat16"


def test_auto_is_float32_where_bfloat16_changes_the_vectors():
    extraction = opened(fragile()).session().embed(WORDS, LAYERS, silent)
    assert (extraction.precision, extraction.notices) == ("float32", ())
    exact = tiny.hidden_states(*fragile(), WORDS, start=True)[3]
    np.testing.assert_allclose(extraction.vectors["hidden.3"], exact, atol=0.05)


def test_only_the_layers_that_are_probed_count():
    assert opened(fragile()).session().embed(WORDS, LAYERS[:2], silent).precision == "bfloat16"


def test_bfloat16_that_was_asked_for_and_changes_the_vectors_is_pointed_out():
    with pytest.warns(UserWarning, match="bfloat16 changes the vectors"):
        probing.embed(fragile(), WORDS, precision="bfloat16")


@pytest.mark.parametrize(
    ("models", "precision"),
    [
        ((robust, robust), "bfloat16"),
        ((robust, fragile), "float32"),
        ((fragile, robust), "float32"),
    ],
)
def test_the_checkpoints_of_a_run_have_one_precision(models, precision):
    sources = [opened(build()) for build in models]
    agreed = agree_on_precision(sources, WORDS, LAYERS, silent)
    assert [each.session(precision=agreed).embed(WORDS, LAYERS).precision for each in sources] == [
        precision
    ] * 2
    assert [each.options.precision for each in sources] == ["auto"] * 2
