"""Which layers are as good as the best, as far as the test rows can tell."""

import numpy as np

from probing.metrics import metrics
from probing.metrics.statistics import LEVEL, holm
from probing.schema import FINAL, RunRecord, Score


def best_layers(record: RunRecord) -> dict[str, tuple[str, ...]]:
    return {task: _as_good_as(best, record) for task, best in record.select().items()}


def _as_good_as(best: Score, record: RunRecord) -> tuple[str, ...]:
    """The best was chosen on the development split, so testing against it is not biased."""
    task, metric = record.task(best.task), metrics()[best.metric]
    rows, groups = task.rows["test"], None if task.sentences is None else np.array(task.sentences)
    scores = [each for each in record.scores if (each.task, each.checkpoint) == (task.id, FINAL)]
    others = [each for each in scores if each is not best]
    best_outcomes = metric.unpack(best.outcomes, rows)
    p_values = holm(
        [
            metric.compare(best_outcomes, metric.unpack(each.outcomes, rows), groups)[1]
            for each in others
        ]
    )
    apart = [each for each, p_value in zip(others, p_values, strict=True) if p_value < LEVEL]
    top = max([best, *apart], key=lambda score: score.value)
    if top is not best:  # the development rows were misleading
        return _as_good_as(top, record)
    return tuple(each.layer for each in scores if each not in apart)
