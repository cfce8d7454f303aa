"""A report in the terminal."""

import sys
from collections.abc import Iterable

from linspector_cli.terminal import print_table, printable
from probing.report import Notice, Report, Score


def print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        examples = f" First: {', '.join(notice.examples)}." if notice.examples else ""
        print(printable(f"Notice: {notice.text}{examples}"), file=sys.stderr)


def print_report(report: Report) -> None:
    title = f"{report.model.name}: {report.language_name}, {report.suite} suite"
    print(printable(f"{title}, {report.protocol} protocol\n"))
    seen = {task.id: task.seen_sentences for task in report.tasks}
    place = ["task"]
    place += ["layer"] * (len(report.model.layers) > 1)
    place += ["checkpoint"] * (len(report.checkpoints) > 1)
    in_context = any(share is not None for share in seen.values())

    def row(score: Score) -> list[str]:
        low, high = score.interval
        numbers = [score.loss, score.coverage, score.covered_accuracy, score.majority]
        numbers += [seen[score.task], score.unseen_accuracy] * in_context
        cells = [getattr(score, field) for field in place]
        return [*cells, _number(score.accuracy), f"{low:.3f}–{high:.3f}", *map(_number, numbers)]

    header = [*place, "accuracy", "95% interval", "loss", "coverage", "on known", "majority"]
    header += ["seen sentences", "on unseen"] * in_context
    order = list(seen)
    scores = sorted(report.scores, key=lambda score: order.index(score.task))
    print_table(header, map(row, scores), text_columns=len(place))

    if lookup := report.checkpoints[-1].lookup:
        steps = ", ".join(f"{count:,} {step}" for step, count in lookup.matched.items() if count)
        print(f"\nWords found: {steps}.")
        if lookup.unknown:
            examples = ", ".join(lookup.unknown_examples[:4])
            print(printable(f"Unknown: {lookup.unknown:,}, such as {examples}."))


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"
