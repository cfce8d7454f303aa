import gzip
import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from probing.sources.neural.batching import equal_length_batches, group_by_sentence
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.inputs import plan_inputs
from probing.sources.neural.pieces import Splitter, Tokenization
from probing.sources.neural.store import LayerStore
from probing.sources.neural.weights import fingerprint, load_weights
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.neural import tiny

WEIGHTS = {"a": torch.arange(6.0).view(2, 3), "b": torch.tensor(1.5, dtype=torch.bfloat16)}


def test_a_fingerprint_follows_the_values_and_not_the_file(tmp_path):
    save_file(WEIGHTS, tmp_path / "one")
    torch.save(WEIGHTS, tmp_path / "two")
    torch.save(WEIGHTS, tmp_path / "three", _use_new_zipfile_serialization=False)
    assert {fingerprint(load_weights(path)) for path in tmp_path.iterdir()} == {
        fingerprint(WEIGHTS)
    }
    assert fingerprint({**WEIGHTS, "a": WEIGHTS["a"] + 1}) != fingerprint(WEIGHTS)


@pytest.mark.parametrize("zipped", [True, False])
def test_a_pickle_with_code_is_refused_and_not_run(tmp_path, zipped):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"a": Code()}, tmp_path / "w.th", _use_new_zipfile_serialization=zipped)
    with pytest.raises(InputError, match=r"^w\.th .* more than plain tensors"):
        load_weights(tmp_path / "w.th")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "content", [[1], {"state": {}}, {"a": torch.ones(1, device="meta")}, {1: torch.ones(1)}]
)
def test_other_content_is_refused(tmp_path, content):
    torch.save(content, tmp_path / "w")
    with pytest.raises(InputError, match="something other than a model's named tensors"):
        load_weights(tmp_path / "w")


def test_a_few_bytes_cannot_stand_for_huge_weights(tmp_path):
    torch.save({"a": torch.zeros(1).expand(10**6, 10**6)}, tmp_path / "w")
    with pytest.raises(InputError, match="more numbers than"):
        load_weights(tmp_path / "w")


def test_compressed_weights_are_refused(tmp_path):
    torch.save(WEIGHTS, tmp_path / "w")
    with zipfile.ZipFile(tmp_path / "w") as plain, zipfile.ZipFile(tmp_path / "z", "w") as packed:
        for name in plain.namelist():
            packed.writestr(name, plain.read(name), zipfile.ZIP_DEFLATED)
    (tmp_path / "gz").write_bytes(gzip.compress((tmp_path / "w").read_bytes()))
    for name in ("z", "gz"):
        with pytest.raises(InputError):
            load_weights(tmp_path / name)


def test_targets_are_grouped_by_sentence():
    targets = [InSentence("a ￭b", 1), "a b", InSentence("a b", 0), "a", InSentence("a", 0)]
    assert [(s.words, s.positions, s.rows) for s in group_by_sentence(targets)] == [
        (("a", "b"), [1, 0], [0, 2]),
        (("a b",), [0], [1]),
        (("a",), [0, 0], [3, 4]),
    ]


@given(st.lists(st.integers(0, 9)), st.integers(1, 20))
def test_batches_hold_each_input_once_and_need_no_padding(lengths, tokens):
    batches = list(equal_length_batches(lengths, tokens))
    assert sorted(np.concatenate([[], *batches])) == list(range(len(lengths)))
    for batch in batches:
        (length,) = {lengths[position] for position in batch}
        assert len(batch) == 1 or len(batch) * length <= tokens


@given(st.lists(st.text("abc", max_size=6), min_size=1), st.integers(3, 12), st.booleans())
def test_a_window_holds_the_target_whatever_else_is_asked(words, length, causal):
    def encode(texts):
        return [list(text.encode()) for text in texts]

    def plan(targets):
        letters = Tokenization(
            Splitter(encode, chr, None), "", (1,), (2,), ((0,), 0, (0,)), None, {32}
        )
        inputs = plan_inputs(targets, letters, Options(), length, causal=causal).inputs
        assert all(len(ids) <= length for ids in inputs)
        return {
            targets[row]: (ids[: own[-1] + 1] if causal else ids, bytes(ids[i] for i in own))
            for ids, readings in inputs.items()
            for row, own in readings
        }

    together = plan([InSentence(" ".join(words), n) for n in range(len(words))])
    assert len(together) == sum(map(bool, words))
    for target, (ids, read) in together.items():
        assert read.decode() == words[target.position][: length - (1 if causal else 2)]
        assert plan([target]) == {target: (ids, read)}


def test_the_store_gives_back_what_threads_wrote():
    rng = np.random.default_rng(0)
    layers = {"low": rng.random((500, 3), np.float32), "high": rng.random((500, 7), np.float32)}
    store = LayerStore("tiny", {"low": 3, "high": 7}, 501)
    parts = [(name, rows) for rows in np.split(rng.permutation(500), 50) for name in layers]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda part: store.write(*part, layers[part[0]][part[1]]), parts))
    assert list(store) == ["low", "high"]
    for name, matrix in layers.items():
        assert np.array_equal(store[name][:500], matrix)
        assert not store[name][500].any()
        assert not store[name].flags.writeable


def test_the_store_refuses_what_the_disk_cannot_hold():
    with pytest.raises(InputError, match="temporary disk space"):
        LayerStore("tiny", {"low": 1}, shutil.disk_usage(".").total * 1000)


def test_a_refusal_names_no_folder():
    with pytest.raises(InputError) as caught, translate_errors("Could not load it", "Try again."):
        raise OSError("no file '/srv/uploads/a1/vocab.txt' or C:\\Users\\x\\y.json and/or more")
    assert str(caught.value) == (
        "Could not load it: no file 'vocab.txt' or y.json and/or more. Try again."
    )


@pytest.mark.parametrize("kind", sorted({kind for _, kind, _ in tiny.KINDS.values()}))
def test_the_tiny_tokenizers_do_not_depend_on_the_order_of_a_hash_table(kind):
    trained = (tiny.tokenizer_of.__wrapped__(kind).backend_tokenizer.to_str() for _ in range(5))
    assert len(set(trained)) == 1
