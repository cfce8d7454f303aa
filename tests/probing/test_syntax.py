"""Probing a treebank's trees, against scikit-learn on vectors straight from transformers."""

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoTokenizer

import probing
from probing_data import build_tasks, write_tasks
from tests.probing.sources.neural import tiny
from tests.probing_data.samples import STEMS
from tests.probing_data.treebanks import write_treebank
from tests.released.stored import INPUTS

RELATION, DEPTH = BOTH = ("dependency-relation", "tree-depth")


def syntax_tasks(treebank, folder):
    tasks = [task for task in build_tasks([treebank], contextual=True).tasks if task.id in BOTH]
    write_tasks(tasks, folder)
    return tasks


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    """A report with every analysis, and for each task its train and test rows at each layer."""
    folder = tmp_path_factory.mktemp("syntax")
    tasks = syntax_tasks(write_treebank(folder / "xx.conllu"), folder / "tasks")
    model, _ = tiny.save(folder / "model", "bert", with_tokenizer=False)
    tokenizer = AutoTokenizer.from_pretrained(INPUTS / "bert")  # the same vocabulary each time
    tokenizer.save_pretrained(folder / "model")
    report = probing.probe(
        folder / "model", "de", task_dirs=[folder / "tasks"], precision="float32", analyses="all"
    )

    def rows(split):
        order = np.argsort([target.sentence for target in split.columns[0]])  # one run each
        states = [
            tiny.hidden_states(model, tokenizer, [column[row] for row in order])
            for column in split.columns
        ]
        return np.concatenate(states, axis=2, dtype=float), np.array(split.labels)[order]

    return report, {task.id: (rows(task.train), rows(task.test)) for task in tasks}


@pytest.mark.parametrize("layer", range(4))
def test_relations_score_as_in_scikit_learn(probed, layer):
    score, ((train, labels), (test, gold)) = (
        probed[0].score(RELATION, f"hidden.{layer}"),
        probed[1][RELATION],
    )
    probe = LogisticRegression(C=1 / (score.l2 * len(labels)), tol=1e-8, max_iter=5000)
    fitted = make_pipeline(StandardScaler(), probe).fit(train[layer], labels)
    assert score.accuracy == pytest.approx(fitted.score(test[layer], gold), abs=0.01)
    assert score.loss == pytest.approx(log_loss(gold, fitted.predict_proba(test[layer])), abs=0.005)
    assert score.accuracy > score.majority + 0.15


@pytest.mark.parametrize("layer", range(4))
def test_depths_score_as_in_scikit_learn(probed, layer):
    score, ((train, labels), (test, gold)) = (
        probed[0].score(DEPTH, f"hidden.{layer}"),
        probed[1][DEPTH],
    )
    fitted = make_pipeline(StandardScaler(), Ridge(score.l2 * len(labels)))
    predicted = fitted.fit(train[layer], labels.astype(int)).predict(test[layer])
    assert score.metric == "spearman"
    assert score.value == pytest.approx(spearmanr(predicted, gold.astype(int)).statistic, abs=0.005)
    assert score.r2 == pytest.approx(r2_score(gold.astype(int), predicted), abs=0.002)
    assert score.value > 0.3


def test_every_analysis_that_applies_has_its_figure(probed):
    report = probed[0]
    relation, depth = map(report.score, BOTH)
    assert None not in (relation.mdl, relation.control_value, relation.pair_value)
    assert None not in (relation.random_weights, depth.random_weights, depth.control_value)
    assert {each.task for each in report.erasure} == set(BOTH)
    assert "ridge regression" in report.methods()


@pytest.mark.parametrize("width", [20, 300])
def test_noise_encodes_neither(tmp_path, width):
    """Though a word's identity says much of its depth and its relation."""
    syntax_tasks(write_treebank(tmp_path / "xx.conllu", nouns=STEMS[:60]), tmp_path / "tasks")
    words = [*STEMS[:60], "der", "die", "den", "jagt", "spielen", "führen"]
    noise = dict(zip(words, np.random.default_rng(1).normal(size=(len(words), width)), strict=True))
    report = probing.probe(noise, "de", task_dirs=[tmp_path / "tasks"])
    assert all(score.value > score.majority + 0.15 for score in report.scores)
    assert not any("Encoded" in line for line in report.summary())
