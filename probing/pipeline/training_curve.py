"""Reports that were made while a model trained, as one report with a curve."""

from collections.abc import Mapping
from dataclasses import replace

from probing.report import Report
from probing.schema import FINAL, Notice
from probing_data.errors import InputError


def across_training(reports: Mapping[int | str, Report]) -> Report:
    """One report whose checkpoints are the `reports`, in their order. The last is the model.

    reports: By step or by name. All must be of the same tasks, layers and protocol.
    """
    if not isinstance(reports, Mapping) or not all(isinstance(r, Report) for r in reports.values()):
        raise InputError("Give a dict with a report for each step, such as {0: first, 100: last}.")
    if not reports:
        raise InputError("There are no reports to put on a curve. Probe the model at least once.")
    named = {key if isinstance(key, str) else f"step {key}": each for key, each in reports.items()}
    if FINAL in named or len(named) < len(reports):
        raise InputError(f"Give each step a name of its own, and another one than '{FINAL}'.")
    *_, last = named.values()
    for name, report in named.items():
        for what in ("tasks", "protocol"):
            if getattr(report, what) != getattr(last, what):
                raise InputError(f"The report of {name} and the last one differ in their {what}.")
        if (report.model.layers, report.model.pooling) != (last.model.layers, last.model.pooling):
            raise InputError(f"The report of {name} and the last one differ in layers or pooling.")
    steps = [replace(report.checkpoints[-1], name=name) for name, report in named.items()]
    scores = [
        replace(score, checkpoint=name)
        for name, report in named.items()
        for score in report.scores
        if score.checkpoint == FINAL
    ]
    notices = dict.fromkeys(each for report in named.values() for each in report.notices)
    return replace(
        last,
        checkpoints=(*steps, last.checkpoints[-1]),
        scores=(*scores, *(score for score in last.scores if score.checkpoint == FINAL)),
        notices=(*notices, *_other_precisions(named, last)),
        command="",  # no command can repeat a training run
    )


def _other_precisions(named: Mapping[str, Report], last: Report) -> list[Notice]:
    """`auto` decides anew at each step, and a model may start to fail its trial as it trains."""
    others = [name for name, report in named.items() if report.precision != last.precision]
    if not others:
        return []
    text = (
        f"The model ran in {named[others[0]].precision} at {', '.join(others)}, and in "
        f"{last.precision} at the other steps. A small difference between them may be rounding."
    )
    return [Notice("mixed-precision", text)]
