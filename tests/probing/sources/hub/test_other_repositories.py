"""Repositories that hold no whole transformer: an adapter, or a model2vec model."""

import numpy as np
import pytest

import probing
from probing.sources.hub import repository
from probing_data.errors import InputError
from tests.probing.sources import test_model2vec
from tests.probing.sources.hub.mock import MODEL
from tests.probing.sources.hub.test_hub import revisions, server  # noqa: F401
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal, edit_json
from tests.probing.sources.transformer.test_adapters import BERT, adapted, embed, states


@pytest.fixture
def hub(request):
    return request.getfixturevalue("server")


def save_adapter(folder, seed=1):
    """On the model that the Hub has as the revision step1000."""
    plain, tokenizer = tiny.build("bert", seed=1)
    (model := adapted(plain, seed=seed, **BERT)).save_pretrained(folder)
    edit_json(folder / "adapter_config.json", base_model_name_or_path=MODEL, revision="step1000")
    return states(model, tokenizer)


def test_a_lone_adapter_goes_on_the_hub_model_that_it_names(hub, tmp_path):
    expected = save_adapter(tmp_path / "adapter")
    tiny.save(tmp_path / MODEL, seed=9)  # a folder of that name is not it
    arrays, notices = embed(tmp_path / "adapter")
    assert_layers_equal(arrays, expected)
    assert notices["adapter-applied"].endswith(f"applied to the weights of {MODEL}.")


def test_an_adapter_on_the_hub_with_its_revision_and_from_the_cache(hub, tmp_path, monkeypatch):
    last, early = save_adapter(tmp_path / "last"), save_adapter(tmp_path / "early", seed=2)
    hub.models.append("acme/lora")
    hub.revisions = {**hub.revisions, "main": tmp_path / "last", "step1": tmp_path / "early"}
    assert_layers_equal(embed("acme/lora")[0], last)
    assert_layers_equal(embed("acme/lora", checkpoint="step1")[0], early)
    hub.hangs = True
    monkeypatch.setattr(repository, "TIMEOUT_SECONDS", 0.1)
    assert_layers_equal(embed("acme/lora")[0], last)


def test_an_adapter_opens_no_model_that_the_operator_forbids(hub, tmp_path, monkeypatch):
    save_adapter(tmp_path / "adapter")
    monkeypatch.setenv("LINSPECTOR_HUB_MODELS", "google/*")
    with pytest.raises(InputError, match="not among the Hub models allowed"):
        probing.layers(tmp_path / "adapter")
    assert not hub.requests


def test_a_model2vec_model_by_name(hub, tmp_path):
    (model := test_model2vec.build()).save_pretrained(tmp_path / "static")
    hub.revisions = {"main": tmp_path / "static"}
    vectors = probing.embed(MODEL, WORDS)["vectors"]
    np.testing.assert_allclose(vectors, model.encode(WORDS), rtol=1e-5, atol=1e-5)
