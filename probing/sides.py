"""What a comparison compares, and whether it may."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from probing.arrays import Flags
from probing.outcomes import unpack
from probing.records import FINAL, Notice, Score, TaskRecord
from probing.report import Report
from probing_data.errors import InputError


@dataclass(frozen=True)
class Side:
    name: str
    report: Report
    checkpoint: str
    scores: dict[str, Score]

    def correct(self, task: TaskRecord) -> Flags:
        return unpack(self.scores[task.id].outcomes, task.rows["test"])

    def covered(self, task: TaskRecord) -> Flags:
        record = next(each for each in self.report.checkpoints if each.name == self.checkpoint)
        return unpack(record.covered[task.id], task.rows["test"])


def choose_sides(
    reports: Sequence[Report],
    layers: Sequence[str],
    checkpoints: Sequence[str],
    names: Sequence[str],
) -> list[Side]:
    count = max(len(reports), len(layers), len(checkpoints))
    if count < 2 or not reports:
        raise InputError("Give two results to compare, or one with two layers or two checkpoints.")
    given = {"results": reports, "layers": layers, "checkpoints": checkpoints, "names": names}
    for what, values in given.items():
        if len(values) not in (0, 1, count):
            raise InputError(f"There are {len(values)} {what}. Give one for all, or {count}.")
    sides, times = [], Counter[str]()
    for place in range(count):
        report = reports[place % len(reports)]
        layer, checkpoint, name = (
            each[place % len(each)] if each else "" for each in (layers, checkpoints, names)
        )
        name = name or report.model.name
        _check(name, "layer", layer, report.layers)
        _check(name, "checkpoint", checkpoint, [each.name for each in report.checkpoints])
        name = ", ".join(filter(None, (name, layer, checkpoint)))
        times[name] += 1
        name += f" ({times[name]})" * (times[name] > 1)
        checkpoint = checkpoint or FINAL
        sides.append(Side(name, report, checkpoint, report.select(layer or None, checkpoint)))
    return sides


def _check(name: str, what: str, chosen: str, offered: list[str]) -> None:
    if chosen and chosen not in offered:
        raise InputError(f"{name} has no {what} '{chosen}'. It has: {', '.join(offered)}.")


def shared_tasks(sides: Sequence[Side]) -> tuple[list[TaskRecord], list[Notice]]:
    first, *others = sides
    tasks = [task for task in first.report.tasks if all(task.id in each.scores for each in sides)]
    for other in others:
        theirs = {task.id: task for task in other.report.tasks}
        for task in tasks:
            if why := _why_different(first.report, task, other.report, theirs[task.id]):
                raise InputError(
                    f"{first.name} and {other.name} were tested on different data: {why}. "
                    "Probe both on the same tasks, and compare those results."
                )
    if not tasks:
        raise InputError("These results have no task in common. Probe all on the same tasks.")
    apart = {task for side in sides for task in side.scores} - {task.id for task in tasks}
    text = f"Left out, because not every result has them: {', '.join(sorted(apart))}."
    return tasks, [Notice("tasks-left-out", text)] if apart else []


def _why_different(a: Report, ours: TaskRecord, b: Report, theirs: TaskRecord) -> str | None:
    if (ours.checksum, ours.rows) == (theirs.checksum, theirs.rows):
        return None
    if a.language != b.language:
        return f"one on {a.language_name}, the other on {b.language_name}"
    if ours.suite != theirs.suite:
        return f"{ours.id} is from the {ours.suite} suite in one, {theirs.suite} in the other"
    return f"the rows of {ours.id} differ (another version of the task, or another seed's split)"


def differences_in_method(sides: Sequence[Side]) -> list[Notice]:
    used = {
        "precision": {side.report.precision for side in sides},
        "protocol": {side.report.protocol for side in sides},
    }
    return [
        Notice(
            f"mixed-{what}",
            f"These results differ in {what} ({' and '.join(sorted(values))}), which can make a "
            "difference by itself.",
        )
        for what, values in used.items()
        if len(values) > 1
    ]
