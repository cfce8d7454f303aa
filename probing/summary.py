"""A report in a few plain sentences, derived from its numbers."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from probing.records import FINAL, Score, TaskRecord
from probing.report import Report

WELL = 0.75  # the share of the baseline's errors that must be gone
MOSTLY = 0.75  # the share of the gain over the majority that a baseline has too
FEWEST_ROWS = 30
LOW_COVERAGE = 0.9
COVERAGE_GAP = 0.05


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def summarise(report: Report) -> list[str]:
    tasks = {task.id: task for task in report.tasks}
    best = [(tasks[task], score) for task, score in report.select().items()]
    partly_known = any(score.coverage < LOW_COVERAGE for _, score in best)
    among = ", in the words that the model knows" * partly_known
    groups = defaultdict(list)
    for task, score in best:
        groups[_verdict(task, score, among)].append(task.name)
    sentences = [f"{verdict}: {listed(names)}." for (_, verdict), names in sorted(groups.items())]
    if spelled := [task.name for task, score in best if task.spelling >= score.accuracy]:
        where = "every task" if len(spelled) == len(best) > 1 else listed(spelled)
        sentences.append(f"Spelling alone does at least as well on {where}.")
    return [*sentences, *_best_layer(report), *_coverage(best)]


def _verdict(task: TaskRecord, score: Score, among: str) -> tuple[int, str]:
    baselines = {
        "majority": score.majority,
        "vocabulary": score.vocabulary,
        "random vectors": task.random_vectors,
        "random weights": score.random_weights or 0,
    }
    for name, baseline in baselines.items():
        if score.interval[0] <= baseline:
            return 3, f"Not clearly better than the {name} baseline"
    for name, baseline in baselines.items():
        if baseline - score.majority >= MOSTLY * (score.accuracy - score.majority):
            return 2, f"Mostly explained by the {name} baseline"
    floor = max(score.covered_majority or 0, task.random_vectors, score.random_weights or 0)
    enough = score.coverage * task.rows["test"] >= FEWEST_ROWS
    if enough and floor < 1 and (score.covered_accuracy or 0) >= floor + WELL * (1 - floor):
        return 0, f"Encoded well{among}"
    return 1, "Encoded in part"


def _best_layer(report: Report) -> list[str]:
    by_layer = {layer: report.select(layer, FINAL).values() for layer in report.layers}
    most = max(map(len, by_layer.values()), default=0)
    means = {
        layer: fmean(score.dev_accuracy for score in scores)
        for layer, scores in by_layer.items()
        if len(scores) == most > 0
    }
    if len(means) < 2:
        return []
    best = max(means, key=means.__getitem__)
    return [f"The best layer is {best}, by mean accuracy on the development split."]


def _coverage(best: list[tuple[TaskRecord, Score]]) -> list[str]:
    limited = [
        task.name
        for task, score in best
        if score.coverage < LOW_COVERAGE
        and (
            score.covered_accuracy is None
            or score.covered_accuracy >= score.accuracy + COVERAGE_GAP
        )
    ]
    if not limited:
        return []
    return [f"Coverage is a real limit on {listed(limited)}: unknown words hold the scores down."]
