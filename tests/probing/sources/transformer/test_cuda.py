"""A GPU whose memory is too small, by torch's cap on this process."""

import gc

import numpy as np
import pytest
import torch

import probing
from benchmarks.inputs.llama import SHAPE, write_llama
from probing.sources.neural.hardware import Hardware
from probing.sources.transformer import placement, running
from probing.sources.transformer.streaming import is_streamed
from probing_data.errors import InputError
from probing_data.progress import silent
from tests.probing.sources.neural import tiny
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

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

GPU = Hardware(torch.device("cuda"), torch.float32)
WORDS = [f"{first}{second}" for first in tiny.WORDS for second in tiny.WORDS]


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """1.5 GB in float32, and 0.24 GB a block."""
    folder = tmp_path_factory.mktemp("llama")
    write_llama(folder, tiny.WORDS, SHAPE | {"num_hidden_layers": 6, "vocab_size": 2000})
    return folder


@pytest.fixture
def cap():
    def at(gigabytes):
        gc.collect()
        torch.cuda.empty_cache()
        size = torch.cuda.memory_reserved() + gigabytes * 1e9
        torch.cuda.set_per_process_memory_fraction(size / torch.cuda.mem_get_info()[1])

    yield at
    torch.cuda.set_per_process_memory_fraction(1.0)


def vectors(model):
    arrays = probing.embed(model, WORDS, device="cuda", cache=False, on_notice=lambda notice: None)
    return [arrays[name] for name in arrays if name != "found"]


def assert_close(layers, others):
    for one, other in zip(layers, others, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-4 * np.abs(other).max())


@pytest.mark.parametrize("kind", tiny.KINDS)
@pytest.mark.parametrize("share", [placement.SHARE, 0])
def test_saved_models_whole_and_a_block_at_a_time(kind, share, tmp_path, monkeypatch):
    monkeypatch.setattr(placement, "SHARE", share)
    layers = expected(kind, tiny.save(tmp_path, kind), TARGETS)
    tiny.assert_layers_equal(probing.embed(tmp_path, TARGETS, device="cuda"), layers)


@pytest.mark.parametrize("kind", ["gpt2", "Bert"])
@pytest.mark.parametrize("share", [placement.SHARE, 0])
def test_pairs_and_interventions(kind, share, tmp_path, monkeypatch):
    pair = masked_model() if kind == "Bert" else tiny.build(kind)
    folder, shifts = save(tmp_path, *pair), interventions.shifts_for(interventions.PAIRS)
    with monkeypatch.context() as patch:
        patch.setenv("LINSPECTOR_DEVICE", "cpu")
        on_cpu, _ = interventions.swept(folder, interventions.PAIRS, shifts)
    monkeypatch.setattr(placement, "SHARE", share)
    assert scores(folder) == near(by_minicons(*pair))
    on_gpu, _ = interventions.swept(folder, interventions.PAIRS, shifts)
    assert_close(on_gpu.after.values(), on_cpu.after.values())


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_adapter_is_added_on_the_gpu(tmp_path):
    model, tokenizer = tiny.save(tmp_path)
    (tuned := adapted(model, target_modules=["query", "word_embeddings"])).save_pretrained(tmp_path)
    arrays = probing.embed(tmp_path, tiny.WORDS, device="cuda", on_notice=lambda notice: None)
    tiny.assert_layers_equal(arrays, states(tuned, tokenizer))


@pytest.mark.parametrize("random", [False, True])
def test_weights_of_twice_the_memory(llama, cap, random):
    source = opened(llama, device="cuda")
    source = source.with_random_weights(0) if random else source
    whole = vectors(source)
    cap(0.73)
    assert is_streamed(source.load(GPU, silent).encoder)
    assert_close(vectors(source), whole)


def test_memory_that_runs_out_while_loading(llama, cap, monkeypatch):
    whole = vectors(llama)
    cap(0.73)
    monkeypatch.setattr(placement, "SHARE", 100)
    assert_close(vectors(llama), whole)


def test_batches_shrink(llama, cap, monkeypatch):
    whole, sizes, run = vectors(llama), [], running._run
    monkeypatch.setattr(running, "_run", lambda *given: sizes.append(given[3]) or run(*given))
    monkeypatch.setattr(placement, "SHARE", 1)
    monkeypatch.setattr(running, "BATCH_SHARE", 100)
    cap(1.65)
    assert_close(vectors(llama), whole)
    assert len(sizes) > 1


def test_too_little_for_one_block_is_refused(llama, cap):
    cap(0.1)
    with pytest.raises(InputError, match=r"Even a block at a time|Free some memory"):
        vectors(llama)
