"""Probing words in their sentences, against scikit-learn on vectors straight from transformers."""

import random

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoTokenizer

import probing
from probing_data import InSentence
from tests.probing.sources.neural import tiny
from tests.released.stored import INPUTS

SIZES = {"train": 200, "dev": 50, "test": 60}


def rows_of(sentences, rng):
    """The label is the word's place, which the word by itself does not show."""
    words = sorted({word for text in tiny.TEXT for word in text.split() if word.isalpha()})
    texts = [" ".join(rng.sample(words, 5)) for _ in range(sentences)]
    return [(text, index, f"place{index}") for text in texts for index in (0, 1, 4)]


@pytest.fixture(scope="module", params=["bert", "gpt2"])
def probed(request, tmp_path_factory):
    """A report, the test labels, and scikit-learn's probabilities for them at each layer."""
    folder, rng = tmp_path_factory.mktemp("context"), random.Random(0)
    splits = {split: rows_of(sentences, rng) for split, sentences in SIZES.items()}
    (task := folder / "place").mkdir()
    for split, rows in splits.items():
        (task / f"{split}.txt").write_text("".join("{}\t{}\t{}\n".format(*row) for row in rows))
    model, tokenizer = tiny.save(folder / "model", request.param)
    if request.param == "bert":  # WordPiece training gives another vocabulary each time
        tokenizer = AutoTokenizer.from_pretrained(INPUTS / "bert")
        tokenizer.save_pretrained(folder / "model")
    report = probing.probe(folder / "model", "de", task_dirs=[task], precision="float32")

    start = request.param in tiny.DECODERS
    train, test = (
        tiny.hidden_states(
            model, tokenizer, [InSentence(*row[:2]) for row in splits[split]], start=start
        )
        for split in ("train", "test")
    )
    labels, probabilities = [row[2] for row in splits["train"]], {}
    for number, score in enumerate(report.scores):
        probe = LogisticRegression(C=1 / (score.l2 * len(labels)), tol=1e-8, max_iter=5000)
        fitted = make_pipeline(StandardScaler(), probe).fit(train[number].astype(float), labels)
        probabilities[f"hidden.{number}"] = fitted.predict_proba(test[number])
    return report, np.tile([0, 1, 2], SIZES["test"]), probabilities


def test_every_layer_scores_as_in_scikit_learn(probed):
    report, labels, probabilities = probed
    assert list(probabilities) == [f"hidden.{number}" for number in range(4)]
    for layer, expected in probabilities.items():
        score = report.score("place", layer)
        assert score.accuracy == pytest.approx(np.mean(expected.argmax(1) == labels), abs=0.006)
        assert score.loss == pytest.approx(log_loss(labels, expected), abs=0.002)
    assert report.score("place").accuracy > score.majority + 0.15


def test_two_layers_are_compared_row_by_row(probed):
    report, labels, probabilities = probed
    layers = ["hidden.0", "hidden.3"]
    (found,) = probing.compare(report, layers=layers).differences
    a, b = (probabilities[layer].argmax(1) == labels for layer in layers)
    assert (found.rows, found.accuracy_a, found.accuracy_b) == (len(labels), a.mean(), b.mean())
    assert found.difference == pytest.approx(b.mean() - a.mean())
    assert found.difference != 0
    assert found.interval[0] < found.difference < found.interval[1]
    # Rows share sentences, which may only weaken the evidence of McNemar's test.
    assert found.p_value >= binomtest(int((a & ~b).sum()), int((a != b).sum())).pvalue * 0.999
