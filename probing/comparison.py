"""Is B better than A? Paired tests between runs, or between layers or checkpoints of one."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from probing.arrays import Flags
from probing.exports import Exportable
from probing.exports.methods import COMPARISON_METHODS
from probing.exports.table import Table, flatten, number, p_value, signed
from probing.records import FORMAT, Notice, TaskRecord
from probing.report import Report
from probing.sides import Side, choose_sides, differences_in_method, shared_tasks
from probing.statistics import holm, paired_test
from probing.summary import listed

LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    task: str
    a: str
    b: str
    rows: int
    accuracy_a: float
    accuracy_b: float
    difference: float  # b's accuracy minus a's
    interval: tuple[float, float]  # 95%, for this task by itself
    p_value: float  # corrected across the tasks of this pair
    uncorrected_p_value: float


@dataclass(frozen=True)
class Comparison(Exportable):
    language_name: str
    names: tuple[str, ...]  # the first is what the others are compared with
    task_names: dict[str, str]
    notices: tuple[Notice, ...]
    differences: tuple[Difference, ...]
    covered_differences: tuple[Difference, ...]  # on the rows whose words both models know

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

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
        parts = [
            f"{word} on {listed(tasks)}"
            for word, sign in (("better", 1), ("worse", -1))
            if (tasks := [self.task_names[d.task] for d in clear if d.difference * sign > 0])
        ]
        return f"is {'; and '.join(parts)}" if parts else "shows no significant difference"

    def methods(self) -> str:
        return COMPARISON_METHODS

    def table(self, *, covered: bool = False) -> Table:
        several = len(self.names) > 2
        rows = [
            [
                self.task_names[each.task],
                *[each.b] * several,
                str(each.rows),
                *map(number, (each.accuracy_a, each.accuracy_b)),
                signed(each.difference),
                " to ".join(map(signed, each.interval)),
                p_value(each.p_value),
            ]
            for each in (self.covered_differences if covered else self.differences)
        ]
        numbers = ["Rows", "A", "B", "B − A", "95% interval", "p (Holm)"]
        where = "the test rows whose words both know" if covered else "all test rows"
        caption = f"Accuracy on {where}. A is {self.names[0]}"
        caption += "." if several else f", and B is {self.names[1]}."
        return Table(caption, ["Task", *["Model B"] * several, *numbers], rows, 1 + several)

    def records(self) -> list[dict[str, Any]]:
        parts = {"all": self.differences, "covered": self.covered_differences}
        return [{"on": on, **flatten(asdict(each))} for on, part in parts.items() for each in part]


def compare(
    *reports: Report | str | os.PathLike[str],
    layers: Sequence[str] = (),
    checkpoints: Sequence[str] = (),
    names: Sequence[str] = (),
) -> Comparison:
    """Compare each side with the first. Give one report, layer and checkpoint for all, or one each.

    Without a layer, each task is taken at its best one on the development split.
    """
    loaded = [each if isinstance(each, Report) else Report.load(each) for each in reports]
    first, *others = sides = choose_sides(loaded, layers, checkpoints, names)
    tasks, left_out = shared_tasks(sides)
    return Comparison(
        first.report.language_name,
        tuple(side.name for side in sides),
        {task.id: task.name for task in tasks},
        (*left_out, *differences_in_method(sides)),
        tuple(each for b in others for each in _differences(first, b, tasks, covered=False)),
        tuple(each for b in others for each in _differences(first, b, tasks, covered=True)),
    )


def _differences(a: Side, b: Side, tasks: list[TaskRecord], *, covered: bool) -> list[Difference]:
    found = []
    for task in tasks:
        rows: Flags = (a.covered(task) & b.covered(task)) | (not covered)
        if not (count := int(rows.sum())):
            continue
        ours, theirs = a.correct(task)[rows], b.correct(task)[rows]
        sentences = None if task.sentences is None else np.array(task.sentences)[rows]
        interval, p = paired_test(ours, theirs, sentences)
        hits_a, hits_b = int(ours.sum()), int(theirs.sum())
        shares = hits_a / count, hits_b / count, (hits_b - hits_a) / count
        found.append(Difference(task.id, a.name, b.name, count, *shares, interval, p, p))
    corrected = holm([each.p_value for each in found])
    return [replace(each, p_value=p) for each, p in zip(found, corrected, strict=True)]
