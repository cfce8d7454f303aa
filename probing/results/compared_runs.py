"""What a comparison compares, and whether it may."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from probing.arrays import Flags, unpack_flags
from probing.metrics import metrics
from probing.metrics.base import Outcomes
from probing.schema import FINAL, Notice, RunRecord, Score, TaskRecord
from probing_data.errors import InputError


@dataclass(frozen=True)
class ComparedRun:
    name: str
    report: RunRecord
    checkpoint: str
    scores: dict[str, Score]

    def outcomes(self, task: TaskRecord) -> Outcomes:
        score = self.scores[task.id]
        return metrics()[score.metric].unpack(score.outcomes, task.rows["test"])

    def width(self, task: TaskRecord) -> int:
        return self.report.model.layers[self.scores[task.id].layer]

    def covered(self, task: TaskRecord) -> Flags:
        record = next(each for each in self.report.checkpoints if each.name == self.checkpoint)
        return unpack_flags(
            record.covered_at(self.scores[task.id].layer)[task.id], task.rows["test"]
        )


def choose_compared(
    reports: Sequence[RunRecord],
    layers: Sequence[str],
    checkpoints: Sequence[str],
    names: Sequence[str],
) -> list[ComparedRun]:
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
        name = name or report.title
        _check(name, "layer", layer, report.layers)
        _check(name, "checkpoint", checkpoint, [each.name for each in report.checkpoints])
        name = ", ".join(filter(None, (name, layer, checkpoint)))
        times[name] += 1
        if times[name] > 1:
            name += f" ({times[name]})"
        checkpoint = checkpoint or FINAL
        sides.append(
            ComparedRun(name, report, checkpoint, report.select(layer or None, checkpoint))
        )
    return sides


def _check(name: str, what: str, chosen: str, offered: list[str]) -> None:
    if chosen and chosen not in offered:
        raise InputError(f"{name} has no {what} '{chosen}'. It has: {', '.join(offered)}.")


def shared_tasks(sides: Sequence[ComparedRun]) -> tuple[list[TaskRecord], list[Notice]]:
    first, *others = sides
    tasks = [task for task in first.report.tasks if all(task.id in each.scores for each in sides)]
    remedy = "Test all on the same tasks, and compare those results."
    if len({side.report.language for side in sides}) > 1:
        remedy = "To set languages side by side, make a study (`linspector study`)."
    for other in others:
        theirs = {task.id: task for task in other.report.tasks}
        for task in tasks:
            if why := why_different(first.report, task, other.report, theirs[task.id]):
                raise InputError(
                    f"{first.name} and {other.name} were tested on different data: {why}. {remedy}"
                )
    if not tasks:
        raise InputError(f"These results have no task in common. {remedy}")
    apart = {task for side in sides for task in side.scores} - {task.id for task in tasks}
    text = f"Left out, because not every result has them: {', '.join(sorted(apart))}."
    return tasks, [Notice("tasks-left-out", text)] if apart else []


def why_different(a: RunRecord, ours: TaskRecord, b: RunRecord, theirs: TaskRecord) -> str | None:
    if ours.label_type != theirs.label_type:
        return f"the labels of {ours.id} are classes in one, and numbers in the other"
    if (ours.checksum, ours.rows) == (theirs.checksum, theirs.rows):
        return None
    if a.language != b.language:
        return f"one on {a.language_name}, the other on {b.language_name}"
    if ours.suite != theirs.suite:
        return f"{ours.id} is from the {ours.suite} suite in one, {theirs.suite} in the other"
    return f"the rows of {ours.id} differ (another version of the task, or another seed's split)"


def differences_in_method(sides: Sequence[ComparedRun]) -> list[Notice]:
    used = {
        "version": {side.report.version for side in sides},  # it may feed a model other text
        "precision": {side.report.precision for side in sides},
        "protocol": {side.report.protocol for side in sides},
        "pooling": {pooling for side in sides if (pooling := side.report.model.pooling)},
        "prompt": {
            "a chat template" if side.report.model.chat_template else "none" for side in sides
        },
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


def notices_of(sides: Sequence[ComparedRun]) -> list[Notice]:
    """The runs' own, under their names. Examples may be private words, so they stay behind."""
    names = defaultdict(list)
    for side in sides:
        for notice in side.report.notices:
            if notice.kind != "analysis-skipped":  # a comparison shows no analyses
                names[notice.kind, notice.text].append(side.name)
    return [Notice(kind, f"{' and '.join(of)}: {text}") for (kind, text), of in names.items()]
