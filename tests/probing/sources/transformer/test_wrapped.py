"""Checkpoints as training frameworks and hand-written loops save them."""

import argparse
import collections
import pathlib

import numpy as np
import pytest
import torch

import probing
from probing.sources.neural.weights import load_weights
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal


class AttributeDict(dict):
    """As Lightning keeps hyperparameters."""


def under(prefix, weights):
    return {prefix + key: tensor for key, tensor in weights.items()}


def optimizer_state(model):
    optimizer = torch.optim.Adam(model.parameters(), lr=0)
    sum(weight.sum() for weight in model.parameters()).backward()
    optimizer.step()
    return optimizer.state_dict()


SETTINGS = AttributeDict(
    arguments=argparse.Namespace(lr=0.1, out=pathlib.Path("runs")),
    best=np.float64(0.9),
    losses=np.arange(3.0),
    recent=collections.deque([1, 2]),
    counts=collections.defaultdict(list, a=[1]),
    random=np.random.RandomState(0).get_state(),
)
FORMS = {
    "lightning": lambda model: {
        "epoch": 1,
        "state_dict": {**under("model.", model.state_dict()), "loss.weight": torch.ones(2)},
        "optimizer_states": [optimizer_state(model)],
        "callbacks": {"ModelCheckpoint{'monitor': 'loss'}": {"best": torch.tensor(0.1)}},
        "hyper_parameters": SETTINGS,
    },
    "deepspeed": lambda model: {"module": model.state_dict(), "buffer_names": [], "sparse": set()},
    "loop": lambda model: {"model_state_dict": model.state_dict(), "opt": optimizer_state(model)},
    "pair": lambda model: (model.state_dict(), optimizer_state(model)),
    "compiled": lambda model: {"net": under("module._orig_mod.", model.state_dict())},
    "own module": lambda model: under("tagger.backbone.", model.base_model.state_dict()),
    "compiled blocks": lambda model: {
        key.replace(".1.", ".1._orig_mod."): tensor for key, tensor in model.state_dict().items()
    },
    "alias": lambda model: {"a": model.state_dict(), "b": model.base_model.state_dict()},
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in ("bert", "llama", "t5")}
    for kind, folder in folders.items():
        tiny.save(folder, kind)
    return folders


def embed(folder, checkpoint):
    notices = []
    return probing.embed(folder, WORDS, checkpoint=checkpoint, on_notice=notices.append), notices


@pytest.mark.parametrize(
    ("kind", "form"),
    [*(("bert", form) for form in FORMS), ("llama", "lightning"), ("t5", "lightning")],
)
def test_wrapped_weights_give_their_own_vectors(folders, tmp_path, kind, form):
    model, tokenizer = tiny.build(kind, seed=3)
    torch.save(FORMS[form](model), tmp_path / "epoch1.ckpt")
    arrays, notices = embed(folders[kind], tmp_path / "epoch1.ckpt")
    assert_layers_equal(arrays, tiny.hidden_states(model, tokenizer, WORDS))
    assert not notices


def test_deepspeed_s_folder(folders, tmp_path):
    model, tokenizer = tiny.build("bert", seed=3)
    (step := tmp_path / "global_step5").mkdir()
    torch.save(FORMS["deepspeed"](model), step / "mp_rank_00_model_states.pt")
    for folder in (step, tmp_path):
        arrays, _ = embed(folders["bert"], folder)
        assert_layers_equal(arrays, tiny.hidden_states(model, tokenizer, WORDS))


def test_zero_stage_3_is_refused_with_its_remedy(folders, tmp_path):
    empty = {key: torch.empty(0) for key in tiny.build("bert")[0].state_dict()}
    torch.save({"module": empty}, file := tmp_path / "zero_pp_rank_0_mp_rank_00_model_states.pt")
    for checkpoint in (file, tmp_path):
        with pytest.raises(InputError, match="zero_to_fp32"):
            embed(folders["bert"], checkpoint)


@pytest.mark.parametrize("average", ["ema", "model_ema.module", "state_dict_EMA"])
def test_a_moving_average_beside_the_model_is_said(folders, tmp_path, average):
    (model, tokenizer), (other, _) = tiny.build("bert", seed=3), tiny.build("bert", seed=4)
    torch.save({average: other.state_dict(), "model": model.state_dict()}, tmp_path / "both.pt")
    arrays, (notice,) = embed(folders["bert"], tmp_path / "both.pt")
    assert_layers_equal(arrays, tiny.hidden_states(model, tokenizer, WORDS))
    assert f"'{average}.bert'" in notice.text
    assert "Those under 'model.bert' were probed" in notice.text


def test_two_models_of_equal_standing_are_refused(folders, tmp_path):
    student, teacher = (tiny.build("bert", seed)[0].state_dict() for seed in (3, 4))
    torch.save(under("student.", student) | under("teacher.", teacher), tmp_path / "both.pt")
    with pytest.raises(InputError, match=r"'student\.bert' and 'teacher\.bert'\. Choose one"):
        embed(folders["bert"], tmp_path / "both.pt")


def test_what_a_pickle_calls_beside_the_weights_is_not_run(tmp_path):
    class Call:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"model": {"bias": torch.ones(2)}, "hook": Call()}, tmp_path / "w.pt")
    assert list(load_weights(tmp_path / "w.pt")) == ["model.bias"]
    assert not (tmp_path / "ran").exists()


def test_a_dictionary_that_holds_itself(tmp_path):
    content = {"bias": torch.ones(2)}
    content |= {f"again{n}": content for n in range(200)}
    torch.save(content, tmp_path / "w.pt")
    assert list(load_weights(tmp_path / "w.pt")) == ["bias"]
