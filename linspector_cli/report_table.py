"""A report or a comparison in the terminal."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from linspector_cli.terminal import print_table, printable
from probing.exports.scores import ANALYSES, BASELINES, MORE, SCORES, erasure_table, score_table
from probing.exports.table import TextTable, number
from probing.schema import Notice

if TYPE_CHECKING:
    from probing.comparison import Comparison
    from probing.report import Report
    from probing.studies.result import Study


def print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        examples = f" First: {', '.join(notice.examples)}." if notice.examples else ""
        print(printable(f"Notice: {notice.text}{examples}"), file=sys.stderr)


def print_report(report: "Report") -> None:
    order = [task.id for task in report.tasks]
    scores = sorted(report.scores, key=lambda score: order.index(score.task))
    table = score_table(report, scores, SCORES, terse=True)
    print(printable("\n".join([table.caption, "", *report.summary()])))
    _print(table)
    for columns in ((*BASELINES, *MORE), ANALYSES):
        _print(score_table(report, report.select().values(), columns, terse=True))
    if report.erasure:
        _print(erasure_table(report), captioned=True)
    for finding in report.findings():
        lines = [f"\n{finding.title}. {finding.asks} {finding.good}"]
        print(printable("\n".join([*lines, *(f"- {each}" for each in finding.shows)])))

    if lookup := report.checkpoints[-1].lookup:
        steps = ", ".join(f"{count:,} {step}" for step, count in lookup.matched.items() if count)
        print(f"\nWords found: {steps}.")
        if lookup.unknown:
            examples = ", ".join(lookup.unknown_examples[:4])
            print(printable(f"Unknown: {lookup.unknown:,}, such as {examples}."))


def print_details(report: "Report") -> None:
    for task, details in report.details.items():
        classes = [
            [each.label, str(each.rows), *map(number, (each.precision, each.recall, each.f1))]
            for each in details.classes
        ]
        confusions = [
            [details.labels[label], details.labels[answer], str(rows)]
            for label, answer, rows in details.confusion
        ]
        errors = [[e.text, e.label, e.answer, number(e.confidence)] for e in details.errors]
        print(printable(f"\n{task}, at the layer {details.layer}"))
        _print(TextTable("", ["label", "rows", "precision", "recall", "F1"], classes, 1))
        _print(TextTable("", ["label", "answer", "rows"], confusions, 2))
        if details.labels:
            _print(TextTable("", ["surest errors", "label", "answer", "confidence"], errors, 3))
        else:
            _print(
                TextTable("", ["largest errors", "true", "predicted"], [e[:3] for e in errors], 1)
            )


def print_comparison(comparison: "Comparison") -> None:
    print(printable("\n".join(comparison.summary())))
    _print(comparison.table(), captioned=True)
    if comparison.vocabularies_matter:
        _print(comparison.table(covered=True), captioned=True)


def print_study(study: "Study") -> None:
    print(printable("\n".join(study.summary())))
    print_tables(study.tables())


def print_tables(tables: Iterable[TextTable]) -> None:
    for table in tables:
        _print(table, captioned=True)


def _print(table: TextTable, *, captioned: bool = False) -> None:
    if table.rows and len(table.header) > table.text_columns:
        print(printable(f"\n{table.caption}\n") if captioned else "")
        header = table.header if captioned else [title.lower() for title in table.header]
        print_table(header, table.rows, text_columns=table.text_columns)
