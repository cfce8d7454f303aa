"""From a fitted probe to its score on the test split."""

from dataclasses import replace

import numpy as np

from probing.arrays import Flags, Floats
from probing.baselines.counting import majority, vector_lookup, vocabulary
from probing.metrics import metric_of
from probing.metrics.base import Outcomes
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of
from probing.schema import Score, TaskRecord
from probing_data.catalogue import task_kind
from probing_data.summary import example_of
from probing_data.task import SPLITS, InputType

# Every score has these figures, so that all rows of an export have the same columns.
ADDED_LATER = (
    *("word_lookup", "random_vectors", "spelling"),
    *("random_weights", "control_value", "selectivity", "pair_value"),
)


def score_probe(
    probe: Probe,
    vectors: Floats,
    found: Flags,
    task: EncodedTask,
    *,
    layer: str,
    checkpoint: str,
    seed: int,
) -> Score:
    metric, test = metric_of(task), task.test
    logits = probe.logits(features_of(vectors, test))
    outcomes = metric.outcomes(logits, test.labels)
    by_vocabulary = metric.outcomes(vocabulary(task, found), test.labels)
    covered, seen = covered_rows(task, found), _seen_sentences(task)
    # A user's group, such as a topic, often has one label throughout. A sentence's words do not.
    interval = metric.cautious_interval if task.task.test.groups else metric.interval

    def on(rows: Flags, outcomes: Outcomes = outcomes) -> float | None:
        return metric.value(outcomes[rows]) if rows.any() else None

    return Score(
        task=task.task.id,
        layer=layer,
        checkpoint=checkpoint,
        metric=metric.name,
        value=metric.value(outcomes),
        interval=interval(outcomes, test.groups, seed),
        dev_value=metric.of(probe.logits(features_of(vectors, task.dev)), task.dev.labels),
        coverage=float(covered.mean()),
        outcomes=metric.pack(outcomes),
        figures={
            **metric.figures(logits, task),
            "covered_value": on(covered),
            "new_word_value": on(task.new_words),
            "unseen_value": None if seen is None else on(~seen),
            "l2": probe.l2,  # the strength that `converged` chose
            "epochs": probe.epochs,  # the epoch that `paper` tested
            "majority": metric.of(majority(task), test.labels),
            "vocabulary": metric.value(by_vocabulary),
            "covered_majority": on(covered, by_vocabulary),
            **dict.fromkeys(ADDED_LATER),
            **_by_lookup(vectors, task),
        },
    )


def _by_lookup(vectors: Floats, task: EncodedTask) -> dict[str, float]:
    """Arrays have no words, but a probe can memorise a vector that recurs just as well."""
    outputs = vector_lookup(task, vectors) if task.task.input_type == InputType.VECTOR else None
    return {} if outputs is None else {"word_lookup": metric_of(task).of(outputs, task.test.labels)}


def covered_rows(task: EncodedTask, found: Flags) -> Flags:
    return np.asarray(found[task.test.targets].all(axis=0))


def describe_task(encoded: EncodedTask) -> TaskRecord:
    task, seen, sentences = encoded.task, _seen_sentences(encoded), encoded.test.groups
    first = {} if sentences is None else dict.fromkeys(sentences.tolist())
    number = {sentence: position for position, sentence in enumerate(first)}
    record = TaskRecord(
        id=task.id,
        name=task_kind(task.id).name,
        suite=task.suite,
        checksum=task.checksum,
        input_type=task.input_type,
        label_type=task.label_type,
        classes=len(encoded.classes),
        rows={name: len(split.labels) for name, split in zip(SPLITS, task.splits, strict=True)},
        new_words=float(encoded.new_words.mean()),
        seen_sentences=None if seen is None else float(seen.mean()),
        sentences=None if sentences is None else tuple(map(number.__getitem__, sentences.tolist())),
    )
    if record.is_private:
        return record
    return replace(record, labels=tuple(encoded.classes), example=example_of(task))


def _seen_sentences(task: EncodedTask) -> Flags | None:
    if task.test.groups is None or task.train.groups is None or task.task.test.groups:
        return None
    return np.isin(task.test.groups, task.train.groups)
