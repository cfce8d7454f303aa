"""The share of rows that get the right class."""

import numpy as np

from probing.arrays import Flags, Floats, Indices, pack_flags, unpack_flags
from probing.metrics.base import Metric
from probing.metrics.statistics import Interval, paired_test, sentence_interval, wilson_interval
from probing.probes.examples import EncodedTask
from probing.probes.linear import cross_entropy
from probing.schema import ClassScore
from probing_data.task import LabelType


class Accuracy(Metric):
    name = "accuracy"
    label_type = LabelType.CLASS

    def outcomes(self, outputs: Floats, labels: Indices) -> Flags:
        return np.asarray(outputs.argmax(axis=0) == labels)

    def figures(self, outputs: Floats, task: EncodedTask) -> dict[str, float]:
        classes = class_scores(*task.gold, outputs.argmax(axis=0))
        figures = {
            "loss": cross_entropy(outputs, task.test.labels),
            "macro_f1": float(np.mean([each.f1 for each in classes])),
        }
        if len(task.classes) == 2 and {0, 1} <= set(task.test.labels.tolist()):
            margins, labels = outputs[1] - outputs[0], task.test.labels
            figures["auroc"] = auroc(margins[labels == 0], margins[labels == 1])
        return figures

    def interval(self, outcomes: Flags, groups: Indices | None, seed: int) -> Interval:
        if groups is None:
            return wilson_interval(int(outcomes.sum()), len(outcomes))
        return sentence_interval(outcomes, groups, seed)

    def paired_test(self, a: Flags, b: Flags, groups: Indices | None) -> tuple[Interval, float]:
        return paired_test(a, b, groups)

    def pack(self, outcomes: Flags) -> str:
        return pack_flags(outcomes)

    def unpack(self, text: str, rows: int) -> Flags:
        return unpack_flags(text, rows)


def auroc(negative: Floats, positive: Floats) -> float:
    """The share of pairs in which the positive row scores higher. A tie counts half."""
    ranked = np.sort(negative)
    below = np.searchsorted(ranked, positive, "left") + np.searchsorted(ranked, positive, "right")
    return float(below.mean() / (2 * len(negative)))


def class_scores(labels: list[str], gold: Indices, predictions: Indices) -> list[ClassScore]:
    """Of each label that is in the test rows or among the predictions."""
    counts = (
        np.bincount(each, minlength=len(labels)).tolist()
        for each in (gold, predictions, gold[gold == predictions])
    )
    return [
        ClassScore(label, rows, hits / (said or 1), hits / (rows or 1), 2 * hits / (rows + said))
        for label, rows, said, hits in zip(labels, *counts, strict=True)
        if rows + said
    ]


METRIC = Accuracy()
