from dataclasses import replace

import numpy as np
import pytest
import torch

from probing.textcnn.batch import PackedBatch
from probing.training.adam import LazyAdam
from probing.training.gradients import Dropout, gradients
from tests.probing.textcnn.planted import (
    in_torch,
    padded_ids,
    planted_training,
    torch_activations,
)

SENTENCES = ["quince", "w1 w2", "w3 never-seen orinoco w3 w4 w5 w6 w7 w8 w9 w1", "w5 bismuth w5"]


@pytest.fixture
def model():
    return planted_training().model


def batch_of(model, sentences):
    return PackedBatch([model.vocabulary.ids(sentence) for sentence in sentences])


def test_activations_and_logits_are_those_of_padded_torch(model):
    ours = model.activations(batch_of(model, SENTENCES))
    for name, expected in torch_activations(model, SENTENCES).items():
        assert expected.any()
        np.testing.assert_allclose(ours[name], expected, atol=1e-5)
    logits = in_torch(model)(padded_ids(model, SENTENCES)).detach()
    np.testing.assert_allclose(
        model.logits(map(model.vocabulary.ids, SENTENCES)), logits, atol=1e-4
    )


def test_gradients_are_those_of_autograd(model):
    labels = np.array([1, 0, 0, 2])
    no_dropout = Dropout(np.random.default_rng(0), 0, 0)
    loss, words, found = gradients(model.weights, batch_of(model, SENTENCES), labels, no_dropout)
    reference = in_torch(model)
    expected = torch.nn.functional.cross_entropy(
        reference(padded_ids(model, SENTENCES)), torch.tensor(labels)
    )
    expected.backward()
    assert loss == pytest.approx(expected.item(), rel=1e-5)

    whole = np.zeros_like(model.weights["embedding"])
    whole[words] = found["embedding"]
    ours = in_torch(replace(model, weights={**found, "embedding": whole})).state_dict()
    for name, parameter in reference.named_parameters():
        assert parameter.grad.any()
        np.testing.assert_allclose(ours[name], parameter.grad, atol=1e-5)


def test_gradients_hold_under_dropout(model):
    def at(weights):
        dropout = Dropout(np.random.default_rng(3), 0.3, 0.5)
        return gradients(weights, batch_of(model, SENTENCES), np.array([1, 0, 0, 2]), dropout)

    weights = {name: weight.astype(np.float64) for name, weight in model.weights.items()}
    loss, words, found = at(weights)
    direction = np.random.default_rng(0).normal(size=found["embedding"].shape)
    weights["embedding"][words] += 1e-7 * direction
    slope = (at(weights)[0] - loss) / 1e-7
    assert slope == pytest.approx((found["embedding"] * direction).sum(), rel=1e-3)


def test_adam_steps_as_torch_does_and_leaves_absent_words_alone():
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(size=(4, 3)).astype(np.float32) for name in ("embedding", "w")}
    theirs = {name: torch.tensor(weight, requires_grad=True) for name, weight in weights.items()}
    ours, optimiser = LazyAdam(weights, 0.01), torch.optim.Adam(theirs.values(), lr=0.01)
    words = np.array([0, 2])
    for _ in range(5):
        gradient = rng.normal(size=(4, 3)).astype(np.float32) * np.float32([[1], [0], [1], [0]])
        for parameter in theirs.values():
            parameter.grad = torch.tensor(gradient)
        optimiser.step()
        ours.step(words, {"embedding": gradient[words], "w": gradient.copy()})
    for name, weight in weights.items():
        np.testing.assert_allclose(weight, theirs[name].detach(), atol=1e-6)
