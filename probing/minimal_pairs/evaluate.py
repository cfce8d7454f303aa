"""From the outcomes of a set's pairs to its accuracy, whole and in parts."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import hypot
from statistics import fmean
from unicodedata import normalize

import numpy as np

from probing.arrays import Flags, Indices, pack_flags
from probing.metrics.accuracy import METRIC as ACCURACY
from probing.metrics.statistics import Interval, wilson_interval
from probing.minimal_pairs.outcomes import Outcomes
from probing.minimal_pairs.schema import CHANCE, OUTPUT, Average, Failure, Part, Property
from probing.schema import Score, TaskRecord
from probing_data.minimal_pairs.pair import PairSet
from probing_data.task import InputType, LabelType

FAILURES = 10  # of a set
MOST_PHENOMENA = 100  # a column with more values holds something else
# Where each range of values starts, and its label.
RANGES: dict[Property, dict[int, str]] = {
    "distance": {0: "0", 1: "1", 2: "2–3", 4: "4–6", 7: "7 or more"},
    "nouns_between": {0: "0", 1: "1", 2: "2 or more"},
}


def describe(pair_set: PairSet) -> TaskRecord:
    texts = [[normalize("NFC", pair.good), normalize("NFC", pair.bad)] for pair in pair_set.pairs]
    # Pairs are not independent if they name one group, or else if they share their good sentence.
    numbers: dict[tuple[bool, str], int] = {}
    groups = tuple(
        numbers.setdefault((bool(pair.group), pair.group or good), len(numbers))
        for pair, (good, _) in zip(pair_set.pairs, texts, strict=True)
    )
    return TaskRecord(
        id=pair_set.id,
        name=pair_set.name,
        suite=pair_set.suite,
        checksum=hashlib.sha256(json.dumps([texts, groups]).encode()).hexdigest(),
        input_type=InputType.SENTENCE,
        label_type=LabelType.CLASS,
        classes=2,
        rows={"train": 0, "dev": 0, "test": len(texts)},
        new_words=1,
        sentences=groups if len(numbers) < len(groups) else None,
    )


def score_of(task: TaskRecord, checkpoint: str, outcomes: Outcomes, seed: int) -> Score:
    covered = outcomes.covered
    count, value, interval = _accuracy(task, outcomes, covered, seed)
    ties = int((outcomes.margins[covered] == 0).sum())
    return Score(
        task.id,
        OUTPUT,
        checkpoint,
        ACCURACY.name,
        value,
        interval,
        dev_value=0,  # nothing is chosen, so there is no development split
        coverage=float(covered.mean()),
        outcomes=pack_flags(outcomes.right),
        figures={"pairs": count, "ties": ties, "chance": CHANCE},
    )


def parts_of(
    task: TaskRecord, pair_set: PairSet, outcomes: Outcomes, by: Property, seed: int
) -> Iterator[Part]:
    """None if all pairs are alike in that."""
    values = [getattr(pair, by) for pair in pair_set.pairs]
    order = sorted({value for value in values if value is not None})
    if by in RANGES:
        starts, order = list(RANGES[by]), list(RANGES[by].values())
        values = [None if v is None else order[bisect_right(starts, v) - 1] for v in values]
    if len(order) > MOST_PHENOMENA:
        return
    labels = np.array(values, dtype=object)
    chosen = {each: rows for each in order if (rows := outcomes.covered & (labels == each)).any()}
    for label, rows in chosen.items() if len(chosen) > 1 else ():
        yield Part(task.id, by, label, *_accuracy(task, outcomes, rows, seed))


def _accuracy(
    task: TaskRecord, outcomes: Outcomes, rows: Flags, seed: int
) -> tuple[int, float, Interval]:
    """A bootstrap is too sure near 100%, so no interval is narrower than Wilson's."""
    right = outcomes.right[rows]
    low, high = wilson_interval(int(right.sum()), len(right))
    if task.sentences:
        groups: Indices = np.array(task.sentences)[rows]
        lowest, highest = ACCURACY.cautious_interval(right, groups, seed)
        low, high = min(low, lowest), max(high, highest)
    return len(right), float(right.mean()), (low, high)


def average_of(name: str, scores: Sequence[Score], *, independent: bool) -> Average:
    """The errors of independent sets add in squares. Others may all err the same way."""
    mean = fmean(each.value for each in scores)
    gaps = [[abs(each.interval[end] - each.value) for each in scores] for end in (0, 1)]
    below, above = ((hypot(*each) if independent else sum(each)) / len(scores) for each in gaps)
    return Average(name, scores[0].checkpoint, len(scores), mean, (mean - below, mean + above))


def worst_failures(pair_set: PairSet, outcomes: Outcomes) -> tuple[Failure, ...]:
    wrong = np.flatnonzero(outcomes.covered & ~outcomes.right)
    worst = wrong[outcomes.margins[wrong].argsort(kind="stable")][:FAILURES]
    return tuple(
        Failure(
            pair_set.pairs[at].good, pair_set.pairs[at].bad, outcomes.good[at], outcomes.bad[at]
        )
        for at in worst
    )
