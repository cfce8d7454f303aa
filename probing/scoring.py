"""From a fitted probe to its score on the test split."""

import numpy as np

from probing.arrays import Flags, Floats, Indices
from probing.baselines import majority_answer, task_baselines, vocabulary_answers
from probing.examples import NumberedTask
from probing.outcomes import pack
from probing.probes.linear import Probe, accuracy_on, cross_entropy, features_of
from probing.records import ClassScore, Score, TaskRecord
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
    answers = logits.argmax(axis=0)
    correct = answers == test.labels
    covered = covered_rows(task, found)
    by_vocabulary = vocabulary_answers(task, found) == test.labels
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
        majority=float(np.mean(test.labels == majority_answer(task))),
        dev_accuracy=accuracy_on(task.dev, probe, vectors),
        macro_f1=float(np.mean([each.f1 for each in class_scores(*task.gold, answers)])),
        vocabulary=float(by_vocabulary.mean()),
        covered_majority=_mean(by_vocabulary[covered]),
        new_word_accuracy=_mean(correct[task.new_words]),
        outcomes=pack(correct),
        l2=probe.l2,
        epochs=probe.epochs,
        unseen_accuracy=None if seen is None else _mean(correct[~seen]),
    )


def covered_rows(task: NumberedTask, found: Flags) -> Flags:
    return np.asarray(found[task.test.targets].all(axis=0))


def class_scores(labels: list[str], gold: Indices, answers: Indices) -> list[ClassScore]:
    """Of each label that is in the test rows or among the answers."""
    counts = (
        np.bincount(each, minlength=len(labels)).tolist()
        for each in (gold, answers, gold[gold == answers])
    )
    return [
        ClassScore(label, rows, hits / (said or 1), hits / (rows or 1), 2 * hits / (rows + said))
        for label, rows, said, hits in zip(labels, *counts, strict=True)
        if rows + said
    ]


def describe_task(numbered: NumberedTask) -> TaskRecord:
    task, seen, sentences = numbered.task, _seen_sentences(numbered), numbered.test.sentences
    first = {} if sentences is None else dict.fromkeys(sentences.tolist())
    number = {sentence: position for position, sentence in enumerate(first)}
    return TaskRecord(
        id=task.id,
        name=task_kind(task.id).name,
        suite=task.suite,
        checksum=task.checksum,
        classes=len(numbered.classes),
        rows={name: len(split.labels) for name, split in zip(SPLITS, task.splits, strict=True)},
        new_words=float(numbered.new_words.mean()),
        **task_baselines(task)._asdict(),
        seen_sentences=None if seen is None else _mean(seen),
        sentences=None if sentences is None else tuple(map(number.__getitem__, sentences.tolist())),
    )


def _seen_sentences(task: NumberedTask) -> Flags | None:
    if task.test.sentences is None or task.train.sentences is None:
        return None
    return np.isin(task.test.sentences, task.train.sentences)


def _mean(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None
