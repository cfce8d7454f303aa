import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import probing
from probing.metrics import value_on_test
from probing.probes import converged, low_rank, paper
from probing.probes.examples import encode_tasks
from probing.probes.linear import features_of, log_probabilities
from probing.probes.trainer import Trainer
from probing_data import load_tasks
from tests.probing.made_up import blobs, like_states, numbered, with_numbers

AWKWARD = {
    "plain": lambda x: x,
    "constant": lambda x: np.hstack([x, np.full((len(x), 2), 7), np.zeros((len(x), 1))]),
    "huge and tiny": lambda x: x * np.logspace(-12, 12, x.shape[1]),
    "far from zero": lambda x: x + 1000,
    "duplicated": lambda x: np.hstack([x, x, x[:, :1]]),
    "unknown words": lambda x: x * (np.arange(len(x)) % 3 > 0)[:, None],
    "more dimensions than rows": lambda x: blobs(400)[0],
}


@threadpool_limits.wrap(1)
def assert_agrees_with_scikit_learn(vectors, task):
    probe = converged.fit([vectors], task)[0]
    train, test = (features_of(vectors, split).astype(float) for split in (task.train, task.test))
    scaler = StandardScaler().fit(train)
    # For two classes it keeps one row of weights, the difference of our two.
    strength = (1 + (len(task.classes) == 2)) / (probe.l2 * len(train))
    oracle = LogisticRegression(C=strength, tol=1e-9, solver="newton-cg")
    oracle.fit(scaler.transform(train), task.train.labels)
    ours = np.exp(log_probabilities(probe.logits(features_of(vectors, task.test)))).T
    assert np.abs(ours - oracle.predict_proba(scaler.transform(test))).max() < 0.01


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", AWKWARD)
def test_converged_agrees_with_scikit_learn(kind, classes):
    vectors, labels = blobs(classes=classes)
    assert_agrees_with_scikit_learn(AWKWARD[kind](vectors).astype("f4"), numbered(labels))


@pytest.mark.parametrize("classes", [2, 8])
@pytest.mark.parametrize("kind", AWKWARD)
def test_the_solution_is_the_same_with_few_main_directions(kind, classes, monkeypatch):
    monkeypatch.setattr(low_rank, "DIRECTIONS", 3)
    test_converged_agrees_with_scikit_learn(kind, classes)


@pytest.mark.parametrize("columns", [1, 2])
def test_wide_states_with_outlier_dimensions_agree(columns):
    vectors, labels = like_states(1000, 1200)
    task = numbered(labels).over_rows(columns)
    assert_agrees_with_scikit_learn(vectors, task)


def test_ridge_on_far_more_dimensions_than_rows_agrees():
    vectors, labels = like_states(500, 800)
    task = with_numbers(numbered(labels))
    probe, scaler = (
        converged.fit([vectors], task)[0],
        StandardScaler().fit(vectors[:300].astype(float)),
    )
    oracle = Ridge(probe.l2 * 300).fit(scaler.transform(vectors[:300]), task.train.labels)
    expected = oracle.predict(scaler.transform(vectors[400:]))
    assert probe.logits(vectors[400:])[0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("task", ["number", "odd-feature"])
def test_converged_agrees_on_german(german_vectors, task):
    words, (task,) = encode_tasks(load_tasks("de", task)[1])
    vectors = probing.embed(german_vectors, words, language="de")["vectors"]
    assert_agrees_with_scikit_learn(vectors, task)


def test_the_strength_is_the_one_that_a_converged_search_chooses():
    """Where classes are nearly separable, a rough solution has a misleading development loss."""
    for seed in range(4):
        vectors, labels = like_states(1400, 240, signal=7, seed=seed)
        task = numbered(labels, (1000, 300, 100))
        x = StandardScaler().fit(vectors[:1000].astype(float)).transform(vectors.astype(float))
        oracle, losses = LogisticRegression(tol=1e-10, solver="newton-cg", warm_start=True), []
        for l2 in converged.L2_PATH:
            oracle.set_params(C=1 / (l2 * 1000)).fit(x[:1000], labels[:1000])
            losses.append(log_loss(labels[1000:1300], oracle.predict_proba(x[1000:1300])))
        assert converged.fit([vectors], task)[0].l2 == converged.L2_PATH[np.argmin(losses)]


@pytest.mark.parametrize("seed", range(6))
def test_a_signal_of_small_variance_is_found(seed):
    generator = np.random.default_rng(seed)
    labels, noise = generator.integers(2, size=500), generator.normal(size=500)
    vectors, task = np.stack([noise + 0.05 * labels, noise], 1).astype("f4"), numbered(labels)
    assert value_on_test(converged.fit([vectors], task)[0], vectors, task) > 0.95


@pytest.mark.parametrize("protocol", ["converged", "paper"])
def test_the_test_split_decides_nothing(protocol):
    vectors, labels = blobs()
    before = Trainer(protocol, 0).fit(vectors, numbered(labels))
    vectors[400:], labels[400:] = 99, 0
    assert np.array_equal(
        Trainer(protocol, 0).fit(vectors, numbered(labels)).weights, before.weights
    )


def test_paper_matches_a_plain_pytorch_loop():
    import torch

    vectors, labels = blobs()
    vectors *= 5  # so that gradients are clipped
    x, y, generator = torch.tensor(vectors), torch.tensor(labels), np.random.default_rng(3)
    start = torch.tensor(generator.uniform(-(8**-0.5), 8**-0.5, (3, 9))).float()
    layer = torch.nn.Linear(8, 3)
    layer.load_state_dict({"weight": start[:, :-1], "bias": start[:, -1]})
    adam, best = torch.optim.Adam(layer.parameters()), (-1, 0, None)
    for epoch in range(1, 21):
        for batch in torch.tensor(generator.permutation(300)).split(16):
            adam.zero_grad()
            torch.nn.functional.cross_entropy(layer(x[batch]), y[batch]).backward()
            torch.nn.utils.clip_grad_value_(layer.parameters(), 0.5)
            adam.step()
        if (right := (layer(x[300:400]).argmax(1) == y[300:400]).sum()) > best[0]:
            best = right, epoch, layer.weight.detach().clone().numpy()
        if epoch - best[1] == 5:
            break
    probe = paper.fit(vectors, numbered(labels), 3)
    assert probe.epochs == best[1]
    assert probe.weights == pytest.approx(best[2], abs=1e-4)
