"""A comparison, arranged for its page."""

from typing import Any

from probing.comparison import PARTS, Comparison

parse = Comparison.from_dict


def context(report: dict[str, Any]) -> dict[str, Any]:
    comparison = parse(report)
    tables = {"all": comparison.table(), "covered": comparison.table(covered=True)}
    return {
        "report": comparison,
        "tables": {
            name: {**vars(table), "marked_rows": [(None, row) for row in table.rows]}
            for name, table in tables.items()
        },
        "chart_data": {
            "names": comparison.names,
            "task_names": comparison.task_names,
            "metric": comparison.metric.title(),
            **{part: list(map(vars, getattr(comparison, part))) for part in PARTS},
        },
    }
