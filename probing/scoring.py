"""From a fitted probe to its score. This is the only place that reads the test split."""

import numpy as np

from probing.arrays import Flags, Floats
from probing.examples import NumberedTask
from probing.probes.linear import Probe, cross_entropy, features_of
from probing.report import Score, TaskRecord
from probing.statistics import sentence_interval, wilson_interval
from probing_data.catalogue import task_kind
from probing_data.task import SPLITS


def score_probe(
    probe: Probe,
    vectors: Floats,
    found: Flags,
    task: NumberedTask,
    *,
    layer: str,
    checkpoint: str,
    seed: int,
) -> Score:
    test = task.test
    logits = probe.logits(features_of(vectors, test))
    correct = logits.argmax(axis=0) == test.labels
    covered = found[test.targets].all(axis=0)
    dev_correct = probe.logits(features_of(vectors, task.dev)).argmax(axis=0) == task.dev.labels
    seen = _seen_sentences(task)
    return Score(
        task=task.task.id,
        layer=layer,
        checkpoint=checkpoint,
        accuracy=float(correct.mean()),
        loss=cross_entropy(logits, test.labels),
        interval=wilson_interval(int(correct.sum()), len(test))
        if test.sentences is None
        else sentence_interval(correct, test.sentences, seed),
        coverage=float(covered.mean()),
        covered_accuracy=_mean(correct[covered]),
        majority=float(np.mean(test.labels == np.bincount(task.train.labels).argmax())),
        dev_accuracy=float(dev_correct.mean()),
        l2=probe.l2,
        epochs=probe.epochs,
        unseen_accuracy=None if seen is None else _mean(correct[~seen]),
    )


def describe_task(numbered: NumberedTask) -> TaskRecord:
    task, seen = numbered.task, _seen_sentences(numbered)
    return TaskRecord(
        id=task.id,
        name=task_kind(task.id).name,
        suite=task.suite,
        checksum=task.checksum,
        classes=len(numbered.classes),
        rows={name: len(split.labels) for name, split in zip(SPLITS, task.splits, strict=True)},
        seen_sentences=None if seen is None else _mean(seen),
    )


def _seen_sentences(task: NumberedTask) -> Flags | None:
    if task.test.sentences is None or task.train.sentences is None:
        return None
    return np.isin(task.test.sentences, task.train.sentences)


def _mean(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None
