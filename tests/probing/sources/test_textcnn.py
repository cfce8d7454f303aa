import gzip
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import safetensors
from hypothesis import given, settings
from hypothesis import strategies as st

import probing
from probing import InputError
from probing.sources.textcnn.storage import to_bytes
from probing_data import InSentence
from tests.probing.textcnn.planted import planted_training, torch_activations


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("textcnn") / "no-suffix"
    planted_training().save_model(path)
    return path


def test_layers_give_a_word_alone_or_in_its_sentence(saved):
    model = planted_training().model
    targets = [
        "Quince",
        InSentence("w1 bismuth, w2", 2),
        "unheard",
        InSentence("w1 bismuth, w2", 1),
    ]
    arrays = probing.embed(saved, targets)
    assert arrays["found"].tolist() == [True, True, False, False]
    for name, rows in torch_activations(model, ["quince", "w1 bismuth , w2", "unheard"]).items():
        expected = [rows[0], rows[4], rows[5], rows[2:4].mean(axis=0)]
        np.testing.assert_allclose(arrays[name], expected, atol=1e-5)
    (row,) = model.weights["embedding"][model.vocabulary.ids("quince")]
    np.testing.assert_array_equal(arrays["embedding"][0], row)


def test_it_is_plain_safetensors_and_is_read_packed_and_without_torch(saved, tmp_path):
    with safetensors.safe_open(saved, "np") as file:
        assert "orinoco" in file.get_tensor("vocabulary").tobytes().decode().split("\n")
        assert "river" in file.metadata()["linspector-textcnn"]
    (packed := tmp_path / "model.gz").write_bytes(gzip.compress(saved.read_bytes()))
    code = "import probing, sys; probing.embed(sys.argv[1], ['w1']); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, packed], text=True) == "False\n"


def test_damage_is_named(saved, tmp_path):
    model = planted_training().model
    diverged = {**model.weights, "L1-3.bias": model.weights["L1-3.bias"] * np.nan}
    for content, message in [
        (saved.read_bytes()[:-9], "cut short"),
        (saved.read_bytes() + b"more", "does not match"),
        (to_bytes(replace(model, weights=diverged)), "NaN"),
        (to_bytes(replace(model, labels=["one"])), "does not describe"),
    ]:
        (path := tmp_path / "bad").write_bytes(content)
        with pytest.raises(InputError, match=message):
            probing.embed(path, ["w1"])


@settings(max_examples=150)
@given(st.integers(0, 1500), st.sampled_from([b"", b"0", b"-", b"9e9", b'"', b"[", b"\xff", b"{}"]))
def test_a_changed_header_gives_vectors_or_a_message(saved, place, other):
    content = saved.read_bytes()
    path = saved.with_name("changed")
    path.write_bytes(content[:place] + other + content[place + max(len(other), 1) :])
    with suppress(InputError):
        assert np.isfinite(probing.embed(path, ["w1"])["L2-5"]).all()


def test_a_sentence_is_the_mean_of_its_tokens(saved):
    arrays = probing.embed(saved, ["w1 bismuth, w2", "unheard of"], sentences=True)
    assert arrays["found"].tolist() == [True, False]
    for name, rows in torch_activations(planted_training().model, ["w1 bismuth , w2"]).items():
        np.testing.assert_allclose(arrays[name][0], rows.mean(axis=0), atol=1e-5)
