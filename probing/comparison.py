"""Is B better than A? Paired tests between runs, or between layers or checkpoints of one."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from probing.arrays import Flags
from probing.exports import Exportable
from probing.exports.figures import Dots, Figure, Series
from probing.exports.methods import COMPARISON_OF_PAIRS, comparison_methods
from probing.exports.table import TextTable, flatten, number, p_value, signed
from probing.metrics import metrics
from probing.metrics.statistics import LEVEL, Interval, holm
from probing.minimal_pairs.report import PairsReport
from probing.report import Report
from probing.results.compared_runs import (
    ComparedRun,
    choose_compared,
    differences_in_method,
    notices_of,
    shared_tasks,
)
from probing.results.migrations import migrate_comparison
from probing.results.saved import kind_of, load_json
from probing.results.verdicts import lead_over
from probing.results.wording import listed
from probing.schema import FORMAT, Measured, Notice, TaskRecord, generic_names, metric_name
from probing_data.errors import InputError

PARTS = ("differences", "covered_differences")
NOTICEABLE_GAIN = 0.02  # two draws of random vectors differ by less
# By whether B is ahead, and whether width alone gives that.
VERDICTS = {
    (True, False): "better on {}",
    (False, False): "worse on {}",
    (True, True): "ahead on {}, but width alone gives that: wider vectors memorise more words",
    (False, True): "behind on {}, but width alone gives that: wider vectors memorise more words",
}
GLOSSARY = {
    "B − A": "is above zero where B is ahead",
    "95% interval": "is that of the difference, for this task by itself",
    "p (Holm)": "below 0.05 means that the difference is unlikely to be the luck of the test rows",
}


@dataclass(frozen=True)
class Difference(Measured):
    task: str
    a: str
    b: str
    rows: int
    metric: str
    value_a: float
    value_b: float
    difference: float  # b's value minus a's
    interval: tuple[float, float]  # 95%, for this task by itself
    p_value: float  # corrected across the tasks of this pair
    uncorrected_p_value: float
    by_width: bool = False  # random vectors of the two layers' widths give it too
    layer_a: str = ""  # earlier comparisons do not say
    layer_b: str = ""


@dataclass(frozen=True)
class Comparison(Exportable):
    kind = "compare"

    language_name: str
    names: tuple[str, ...]  # the first is what the others are compared with
    task_names: dict[str, str]
    notices: tuple[Notice, ...]
    differences: tuple[Difference, ...]
    covered_differences: tuple[Difference, ...]  # on the rows whose words both models know
    tasks: tuple[TaskRecord, ...] = ()
    name: str = ""  # what its owner calls it
    of_pairs: bool = False  # the rows are minimal pairs, and only those that both models scored

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> "Comparison":
        """From what `to_dict` gave, in this version or an earlier one."""
        from pydantic import TypeAdapter

        content = migrate_comparison(dict(content))
        parts = {part: list(map(generic_names, content[part])) for part in PARTS}
        return TypeAdapter(cls).validate_python(content | parts)

    def to_dict(self) -> dict[str, Any]:
        parts = {part: [each.flat() for each in getattr(self, part)] for part in PARTS}
        return {"format": FORMAT, **asdict(self), **parts}

    @property
    def title(self) -> str:
        return self.name or "Comparison"

    @property
    def metric(self) -> str:
        return metric_name(self.differences)

    @property
    def vocabularies_matter(self) -> bool:
        return self.covered_differences != self.differences

    def summary(self) -> list[str]:
        sentences = []
        for name in self.names[1:]:
            overall, known = self._verdict(name, False), self._verdict(name, True)
            sentences.append(f"Against {self.names[0]}, {name} {overall}.")
            if self.vocabularies_matter and any(d.b == name for d in self.covered_differences):
                sentences.append(f"On the rows whose words both know, it {known}.")
        return sentences

    def _verdict(self, name: str, covered: bool) -> str:
        found = self.covered_differences if covered else self.differences
        clear = [each for each in found if each.b == name and each.p_value < LEVEL]
        tasks = defaultdict(list)
        for each in clear:
            tasks[each.difference > 0, each.by_width].append(self.task_names[each.task])
        parts = [text.format(listed(tasks[key])) for key, text in VERDICTS.items() if tasks[key]]
        return f"is {'; and '.join(parts)}" if parts else "shows no significant difference"

    def methods(self) -> str:
        if self.of_pairs:
            return COMPARISON_OF_PAIRS
        return comparison_methods({each.metric for each in self.differences})

    def table(self, *, covered: bool = False) -> TextTable:
        several = len(self.names) > 2
        texts = ["Task", "Model B"] if several else ["Task"]
        rows = [
            [
                *[self.task_names[each.task], each.b][: len(texts)],
                str(each.rows),
                *map(number, (each.value_a, each.value_b)),
                signed(each.difference),
                " to ".join(map(signed, each.interval)),
                p_value(each.p_value),
            ]
            for each in (self.covered_differences if covered else self.differences)
        ]
        numbers = ["Rows", "A", "B", "B − A", "95% interval", "p (Holm)"]
        where = "the test rows whose words both know" if covered else "all test rows"
        where = "the minimal pairs that both scored" if self.of_pairs else where
        caption = f"{self.metric.title()} on {where}. A is {self.names[0]}"
        caption += "." if several else f", and B is {self.names[1]}."
        caption = f"{self.name}. {caption}" if self.name else caption
        return TextTable(caption, [*texts, *numbers], rows, len(texts), GLOSSARY)

    def records(self) -> list[dict[str, Any]]:
        parts = {"all": self.differences, "covered": self.covered_differences}
        return [{"on": on, **flatten(each.flat())} for on, part in parts.items() for each in part]

    def figures(self) -> dict[str, Figure]:
        figures = {"differences": self._figure("Differences", self.differences)}
        if self.vocabularies_matter and self.covered_differences:
            figures["covered"] = self._figure("On known words", self.covered_differences)
        return figures

    def _figure(self, title: str, differences: Sequence[Difference]) -> Figure:
        found = {(each.b, each.task): each for each in differences}
        series = []
        for name in self.names[1:]:
            own = [found.get((name, task)) for task in self.task_names]
            values = [each.difference if each else None for each in own]
            series.append(Series(name, values, [each.interval if each else None for each in own]))
        ahead = (
            f"{self.metric.title()} of {series[0].name}"
            if len(series) == 1
            else self.metric.title()
        )
        axis = f"{ahead} minus that of {self.names[0]}, with 95% interval"
        return Dots(title, list(self.task_names.values()), series, axis, reference=0)


def compare(
    *reports: Report | PairsReport | str | os.PathLike[str],
    layers: Sequence[str] = (),
    checkpoints: Sequence[str] = (),
    names: Sequence[str] = (),
) -> Comparison:
    """Compare each run with the first. Give one value of each parameter for all, or one each.

    reports: Reports of probes, or else of minimal pairs, or the paths of saved ones.
    layers: Without one, each task is taken at its best layer on the development split.
    checkpoints: Without one, the model itself.
    names: What to call each run. Without one, its model's name.
    """
    loaded = [
        each if isinstance(each, Report | PairsReport) else comparable_report(*load_json(each))
        for each in reports
    ]
    of_pairs = any(isinstance(each, PairsReport) for each in loaded)
    if of_pairs and any(isinstance(each, Report) for each in loaded):
        raise InputError("Probes cannot be compared with minimal pairs. Give results of one kind.")
    first, *others = sides = choose_compared(loaded, layers, checkpoints, names)
    tasks, left_out = shared_tasks(sides)
    return Comparison(
        first.report.language_name,
        tuple(side.name for side in sides),
        {task.id: task.name for task in tasks},
        (*left_out, *differences_in_method(sides), *notices_of(sides)),
        tuple(each for b in others for each in _differences(first, b, tasks, covered=of_pairs)),
        tuple(each for b in others for each in _differences(first, b, tasks, covered=True)),
        tuple(replace(task, sentences=None) for task in tasks),
        of_pairs=of_pairs,
    )


def comparable_report(content: Any, name: str) -> Report | PairsReport:
    """From the JSON of either kind. `name` is what an error calls it."""
    return (PairsReport if kind_of(content) == "pairs" else Report).from_dict(content, name)


def _differences(
    a: ComparedRun, b: ComparedRun, tasks: list[TaskRecord], *, covered: bool
) -> list[Difference]:
    found = []
    for task in tasks:
        rows: Flags = (a.covered(task) & b.covered(task)) | (not covered)
        if not (count := int(rows.sum())):
            continue
        metric = metrics()[a.scores[task.id].metric]
        ours, theirs = a.outcomes(task)[rows], b.outcomes(task)[rows]
        sentences = None if task.sentences is None else np.array(task.sentences)[rows]
        interval, p = metric.compare(ours, theirs, sentences)
        value_a, value_b = metric.value(ours), metric.value(theirs)
        values = value_a, value_b, round(value_b - value_a, 12)
        by_width = _is_by_width(task, *((a, b) if value_b > value_a else (b, a)), interval)
        difference = Difference(
            task.id, a.name, b.name, count, metric.name, *values, interval, p, p, by_width
        )
        layer_a, layer_b = a.scores[task.id].layer, b.scores[task.id].layer
        found.append(replace(difference, layer_a=layer_a, layer_b=layer_b))
    corrected = holm([each.p_value for each in found])
    return [replace(each, p_value=p) for each, p in zip(found, corrected, strict=True)]


def _is_by_width(
    task: TaskRecord, behind: ComparedRun, ahead: ComparedRun, interval: Interval
) -> bool:
    """Whether random vectors gain as much from the same widths, or match the run that is ahead."""
    if ahead.width(task) <= behind.width(task):
        return False
    low, high = behind.scores[task.id], ahead.scores[task.id]
    if high.figures.get("random_vectors") is None or low.figures.get("random_vectors") is None:
        return False
    gain = high.random_vectors - low.random_vectors
    if gain < NOTICEABLE_GAIN:
        return False
    no_better_than_noise = lead_over(high.random_vectors, high, ahead.report)[0] <= 0
    return no_better_than_noise or bool(gain >= min(map(abs, interval)))
