"""The solver on torch. Its processor runs the same code as a GPU does, so all machines test it."""

import numpy as np
import pytest
import torch

import probing
from probing.pipeline import from_arrays
from probing.probes import converged, trainer
from probing.probes.linear import features_of, log_probabilities
from probing.probes.memory import fit_bytes
from probing.probes.trainer import Trainer
from tests.probing.made_up import like_states, numbered, with_numbers

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])


def unlike_layers(rows=500, width=200):
    """They stop at different strengths and steps. One is constant, and one has unknown words."""
    layers = [like_states(rows, width, signal=signal)[0] for signal in (0, 1.5, 4, 20)]
    layers += [np.ones_like(layers[0]), layers[2] * (np.arange(rows) % 3 > 0)[:, None]]
    return layers, like_states(rows, width)[1]


def assert_equal_probes(ours, layers, task):
    for probe, vectors in zip(ours, layers, strict=True):
        (alone,), test = converged.fit([vectors], task), features_of(vectors, task.test)
        outputs = [each.logits(test) for each in (probe, alone)]
        if task.has_classes:
            outputs = [np.exp(log_probabilities(each)) for each in outputs]
        assert outputs[0] == pytest.approx(outputs[1], abs=0.01)
        assert probe.l2 == alone.l2 or not alone.weights.any()


@on_each_device
@pytest.mark.parametrize("kind", ["classes", "pairs", "numbers", "wider than its sample"])
def test_each_probe_of_a_batch_is_that_of_numpy(kind, device):
    layers, labels = unlike_layers(1000, 600 if "wider" in kind else 200)
    task = numbered(labels).over_rows(2 if kind == "pairs" else 1)
    task = with_numbers(task) if kind == "numbers" else task
    probes = converged.fit(layers, task, device)
    assert_equal_probes(probes, layers, task)
    assert len({probe.l2 for probe in probes}) > 2


@on_each_device
def test_a_report_is_the_same_on_a_device(device, monkeypatch):
    layers, labels = unlike_layers(width=40)
    features = dict(zip("abcdef", layers, strict=True)) | {"narrow": layers[2][:, :9]}
    expected = probing.probe_arrays(features, labels, analyses="mdl,erasure")
    batches, fit = [], converged.fit

    def watched(layers, task, device=None):
        batches.append((len(layers), device and torch.device(device).type))
        return fit(layers, task, device)

    monkeypatch.setattr(converged, "fit", watched)
    if device == "cpu":
        monkeypatch.setattr(from_arrays, "device_for_fits", str)
    tensors = {name: torch.tensor(each, device=device) for name, each in features.items()}
    report = probing.probe_arrays(tensors, labels, analyses="mdl,erasure")

    assert set(batches) == {(5, device), (1, device)}  # the constant layer is left out
    assert report.erasure == expected.erasure
    for ours, theirs in zip(report.scores, expected.scores, strict=True):
        assert (ours.layer, ours.value, ours.l2) == (theirs.layer, theirs.value, theirs.l2)
        assert ours.mdl.kbits == pytest.approx(theirs.mdl.kbits, rel=0.002)


def test_batches_fit_into_the_free_memory(monkeypatch):
    task = numbered(np.arange(500) % 3)
    room = 2.5 * fit_bytes(task, 64) * trainer.GPU_THREADS / trainer.GPU_SHARE
    monkeypatch.setattr(trainer, "free_bytes", lambda device: room)
    widths = {"a": 64, "b": 64, "wide": 9000, "c": 64, "d": 64, "e": 64}
    batches = Trainer("converged", 0, "cpu").batches(widths, task)
    assert batches == [["a", "b"], ["c", "d"], ["e"], ["wide"]]


@pytest.mark.parametrize("most", [2, 0])
def test_a_batch_that_runs_out_of_memory_is_halved_and_then_left_to_numpy(most, monkeypatch):
    (layers, labels), fit = unlike_layers(width=40), converged.fit

    def cramped(layers, task, device=None):
        if device and len(layers) > most:
            raise torch.OutOfMemoryError
        return fit(layers, task, device)

    monkeypatch.setattr(converged, "fit", cramped)
    task = numbered(labels)
    assert_equal_probes(Trainer("converged", 0, "cpu").fit_all(layers, task), layers, task)


@needs_gpu
def test_a_script_that_allows_tf32_gets_the_same_probes_and_keeps_its_setting():
    (layers, labels), on_gpu = unlike_layers(), Trainer("converged", 0, "cuda")
    task = numbered(labels)
    exact = on_gpu.fit_all(layers, task)
    torch.set_float32_matmul_precision("high")
    try:
        (probes,) = on_gpu.each(lambda task: on_gpu.fit_all(layers, task), [task])
        assert torch.get_float32_matmul_precision() == "high"
    finally:
        torch.set_float32_matmul_precision("highest")
    assert all(np.array_equal(a.weights, b.weights) for a, b in zip(probes, exact, strict=True))
