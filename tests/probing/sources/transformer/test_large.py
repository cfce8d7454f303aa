"""Models that do not fit: a block at a time, and smaller batches."""

import shutil
import threading
from collections import Counter
from concurrent.futures import CancelledError

import numpy as np
import pytest
import torch
import transformers as tf

import probing
from benchmarks.inputs.llama import SHAPE, write_llama
from benchmarks.large import run_capped, size_of
from benchmarks.measure import LINSPECTOR
from probing.sources.neural import weights
from probing.sources.neural.hardware import Hardware
from probing.sources.transformer import encoding, placement, running
from probing.sources.transformer.deferred import Deferred
from probing.sources.transformer.streaming import is_streamed
from probing.sources.transformer.turns import hand_over, in_turns
from probing_data.errors import InputError
from probing_data.progress import silent
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import assert_layers_equal
from tests.probing.sources.transformer import test_interventions as interventions
from tests.probing.sources.transformer.test_adapters import adapted, states
from tests.probing.sources.transformer.test_head import (
    by_minicons,
    masked_model,
    near,
    opened,
    save,
    scores,
)
from tests.probing.sources.transformer.test_vectors import TARGETS, expected

CPU = Hardware(torch.device("cpu"), torch.float32)
QUICK = ("bert", "albert", "t5", "gpt2", "llama", "rwkv")
FULL = torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")


@pytest.fixture
def no_room(monkeypatch):
    """Call it, and no model fits any more."""
    return lambda: monkeypatch.setattr(placement, "SHARE", 0)


@pytest.fixture
def computed(monkeypatch):
    """How often each weight was computed as a whole."""
    counts, value = Counter(), Deferred.value
    monkeypatch.setattr(Deferred, "value", lambda self: counts.update([id(self)]) or value(self))
    return counts


def embed(model, **options):
    return probing.embed(model, TARGETS, cache=False, on_notice=lambda notice: None, **options)


def assert_same(arrays, others):
    assert arrays.keys() == others.keys()
    assert all(np.array_equal(arrays[name], others[name]) for name in arrays)


@pytest.mark.parametrize(
    "kind", [k if k in QUICK else pytest.param(k, marks=pytest.mark.slow) for k in tiny.KINDS]
)
def test_a_block_at_a_time_gives_the_hidden_states(kind, tmp_path, no_room):
    states = expected(kind, tiny.save(tmp_path, kind), TARGETS)
    no_room()
    assert is_streamed(opened(tmp_path).load(CPU, silent).encoder)
    assert_layers_equal(embed(tmp_path), states)
    assert_layers_equal(embed(tmp_path, layers="hidden.0,hidden.1"), states[:2])


@pytest.mark.parametrize(
    ("stored", "precision"),
    [(torch.bfloat16, "float32"), (torch.float16, "bfloat16"), (torch.float32, "auto")],
)
def test_shards_of_another_type_give_the_very_same_vectors(tmp_path, no_room, stored, precision):
    model, tokenizer = tiny.build("llama")
    for weight in model.parameters():  # and not the rotary frequencies
        weight.data = weight.data.to(stored)
    model.save_pretrained(tmp_path, max_shard_size="10KB")
    tokenizer.save_pretrained(tmp_path)
    whole = embed(tmp_path, precision=precision)
    no_room()
    assert_same(embed(tmp_path, precision=precision), whole)
    assert_same(embed((model, tokenizer), precision="float32"), embed(tmp_path))


def test_experts_are_stacked_only_when_their_block_runs(tmp_path, no_room, computed):
    settings = tf.MixtralConfig(**tiny.SIZES, **tiny.GROUPED, num_local_experts=4)
    pair = tf.MixtralForCausalLM(settings).eval(), tiny.tokenizer_of("prepending")
    no_room()
    opened(save(tmp_path, *pair)).load(CPU, silent)
    assert not computed
    assert_layers_equal(embed(tmp_path), tiny.hidden_states(*pair, TARGETS))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_adapter_is_added_only_when_its_block_runs(tmp_path, no_room, computed):
    model, tokenizer = tiny.save(tmp_path, "gpt2")
    tuned = adapted(model, target_modules=["c_attn", "c_fc"])
    tuned.save_pretrained(tmp_path)
    no_room()
    opened(tmp_path).load(CPU, silent)
    assert not computed
    arrays = probing.embed(tmp_path, tiny.WORDS, on_notice=lambda notice: None)
    assert_layers_equal(arrays, states(tuned, tokenizer, "gpt2"))


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_random_weights_are_the_same_from_disk_and_read_no_trained_ones(
    tmp_path, no_room, monkeypatch, computed, precision
):
    tiny.save(tmp_path, "llama")
    untrained = opened(tmp_path, precision=precision).with_random_weights(3)
    whole = embed(untrained, precision=precision)
    assert not computed
    no_room()
    assert is_streamed(untrained.load(CPU, silent).encoder)
    assert_same(embed(untrained, precision=precision), whole)
    usage = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(InputError, match="temporary disk space"):
        embed(untrained)


@pytest.mark.parametrize("kind", ["gpt2", "Bert"])
def test_pairs_and_interventions(tmp_path, no_room, kind):
    pair = masked_model() if kind == "Bert" else tiny.build(kind)
    folder, shifts = save(tmp_path, *pair), interventions.shifts_for(interventions.PAIRS)
    whole, _ = interventions.swept(folder, interventions.PAIRS, shifts)
    no_room()
    assert scores(folder) == near(by_minicons(*pair))
    streamed, takes_shortcuts = interventions.swept(folder, interventions.PAIRS, shifts)
    assert takes_shortcuts
    assert_same(streamed.after, whole.after)


def test_a_block_is_read_once_for_all_batches_that_have_room(
    tmp_path, no_room, monkeypatch, computed
):
    tiny.save(tmp_path)
    no_room()
    monkeypatch.setitem(encoding.BATCH_TOKENS, "cpu", 16)
    monkeypatch.setattr(running, "THREAD_BYTES", 1)
    embed(tmp_path)
    assert max(computed.values()) == 2  # once to learn the model's ways
    monkeypatch.setattr(running, "MOST_WAITING", 1)
    embed(tmp_path)
    assert max(computed.values()) > 10


def test_a_block_that_does_not_fit_is_refused(tmp_path, monkeypatch):
    tiny.save(tmp_path)
    monkeypatch.setenv("LINSPECTOR_MEMORY_GB", "0.01")
    with pytest.raises(InputError, match=r"Even a block at a time.* precision bfloat16"):
        embed(tmp_path)


def test_memory_that_runs_out_while_loading_leads_to_a_block_at_a_time(tmp_path, monkeypatch):
    states = expected("bert", tiny.save(tmp_path), TARGETS)
    calls, value = iter(range(10**6)), Deferred.value

    def failing(weight):
        if next(calls) == 10:
            raise FULL
        return value(weight)

    monkeypatch.setattr(Deferred, "value", failing)
    assert_layers_equal(embed(tmp_path), states)


@pytest.mark.parametrize("streamed", [False, True])
def test_batches_shrink_until_they_fit(tmp_path, monkeypatch, no_room, streamed):
    pair = masked_model()
    folder, states, values = save(tmp_path, *pair), expected("bert", pair, TARGETS), scores(pair)
    kind = tf.models.bert.modeling_bert.BertIntermediate
    forward, most = kind.forward, 40

    def limited(part, states):
        if states.shape[:-1].numel() > most:
            raise FULL
        return forward(part, states)

    monkeypatch.setattr(kind, "forward", limited)
    if streamed:
        no_room()
    assert_layers_equal(embed(folder), states)
    assert scores(folder) == near(values)
    most = 12  # fewer than the longest sentence has
    with pytest.raises(InputError, match=r"out of memory.* Free some memory"):
        embed(folder)


def test_a_file_that_is_too_large_for_a_writable_mapping(tmp_path, monkeypatch, no_room):
    states = expected("rwkv", tiny.save(tmp_path, "rwkv"), TARGETS)  # which writes to its weights

    def refuse(path):
        raise RuntimeError("unable to mmap 40000000096 bytes: Cannot allocate memory (12)")

    monkeypatch.setattr(weights, "load_file", refuse)
    assert_layers_equal(embed(tmp_path), states)
    no_room()
    assert_layers_equal(embed(tmp_path), states)


@pytest.mark.slow
def test_two_gigabytes_under_a_cap_of_one(tmp_path):
    """In float32, so that the blocks cannot just stay mapped: they would take 1.5 GB."""
    folder, listed, out = tmp_path / "model", tmp_path / "words.txt", tmp_path / "out.npz"
    write_llama(folder, tiny.WORDS, SHAPE | {"num_hidden_layers": 6, "vocab_size": 320_000})
    listed.write_text("\n".join(words := tiny.WORDS[:8]))
    try:
        assert (size := size_of(folder)) > 2e9
        command = (*LINSPECTOR, "embed", folder, "--words", listed, "--device", "cpu", "--out", out)
        assert 0 < run_capped(command, size // 2).peak_mb < size / 2e6
        whole = probing.embed(folder, words, device="cpu", cache=False)
    finally:
        shutil.rmtree(folder)
    with np.load(out) as capped:
        assert_same({name: capped[name] for name in whole}, whole)


def test_threads_take_turns_and_an_error_ends_them_all():
    steps, ends = [], []

    def run(name):
        for step in range(len(name)):
            steps.append(f"{name[0]}{step}")
            hand_over()
        return name.upper()

    assert in_turns(run, ["aaa", "b", "cc"]) == ["AAA", "B", "CC"]
    assert steps == ["a0", "b0", "c0", "a1", "c1", "a2"]

    def endless(fails):
        try:
            while True:
                hand_over()
                if fails:
                    raise ValueError
        except CancelledError:
            ends.append(fails)

    before = threading.active_count()
    with pytest.raises(ValueError):
        in_turns(endless, [False, True, False])
    assert (ends, threading.active_count()) == ([False, False], before)
