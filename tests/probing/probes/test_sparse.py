import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from probing.baselines import sparse, spelling
from probing.baselines.of_task import TaskBaselines
from probing.probes.examples import encode_tasks
from probing_data import load_tasks


def test_the_spelling_baseline_is_solved_to_the_end(monkeypatch):
    """A word's length is the sum of its counts, a direction in which a solver is slow."""
    monkeypatch.setattr(sparse, "L2_PATH", (1e-4,))
    words, (task,) = encode_tasks(load_tasks("et", "word-length", suite="bundled")[1])
    counts = spelling.ngram_counts(words, task.train.targets.max() + 1)
    train, test = (counts[split.targets[0]].astype(np.float64) for split in (task.train, task.test))
    oracle = LogisticRegression(C=1e4 / len(task.train), tol=1e-6, solver="newton-cg")
    with threadpool_limits(1):
        expected = oracle.fit(train, task.train.labels).score(test, task.test.labels)
        ours = TaskBaselines(task, afresh=True).compute("spelling")
    assert ours == pytest.approx(expected, abs=0.004)
