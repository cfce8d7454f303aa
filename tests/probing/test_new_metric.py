"""A new metric is one module. Statistics, comparisons, exports and the page then work on it."""

import json
import sys

import numpy as np
import pytest
from scipy.stats import bootstrap

import probing
import probing.metrics
from linspector_web.pages.standalone import standalone_page
from probing.metrics import metrics
from tests.probing.made_up import blobs, table_of, write_task

MODULE = """
from probing.metrics.base import Metric

class ReciprocalRank(Metric):
    name = "mrr"
    label_type = "class"

    def outcomes(self, outputs, labels):
        return 1 / (outputs >= outputs[labels, range(len(labels))]).sum(axis=0)

METRIC = ReciprocalRank()
"""


@pytest.fixture
def with_mrr(tmp_path, monkeypatch):
    """The module is found first, so it takes the place of accuracy."""
    (tmp_path / "mrr.py").write_text(MODULE)
    monkeypatch.setattr(probing.metrics, "__path__", [str(tmp_path), *probing.metrics.__path__])
    metrics.cache_clear()
    yield
    metrics.cache_clear()
    sys.modules.pop("probing.metrics.mrr")


def test_a_new_metric_goes_all_the_way(with_mrr, tmp_path):
    vectors, labels = blobs()
    task = write_task(tmp_path / "t", labels)
    weak, strong = (
        probing.probe(table_of(each), "de", task_dirs=[task]) for each in (vectors[:, :1], vectors)
    )
    (score,) = strong.scores
    logits = strong.probe("t").outputs(vectors[400:]).T
    ranks = 1 + (np.argsort(-logits, axis=0) == labels[400:]).argmax(axis=0)
    assert (score.metric, score.mrr) == ("mrr", pytest.approx(np.mean(1 / ranks)))
    expected = bootstrap([1 / ranks], np.mean, method="percentile", random_state=0)
    assert score.interval == pytest.approx(expected.confidence_interval, abs=0.01)
    assert strong.summary()[0].startswith("Encoded")

    strong.save(saved := tmp_path / "r.json")
    assert json.loads(saved.read_text())["scores"][0]["dev_mrr"] == score.dev_value
    (difference,) = probing.compare(weak, saved).differences
    assert difference.mrr_b == pytest.approx(score.value)
    assert difference.p_value < 0.01
    assert ",mrr," in strong.to_csv().partition("\n")[0]
    assert "Mrr by task" in standalone_page(strong)
