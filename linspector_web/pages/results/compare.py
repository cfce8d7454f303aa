"""A comparison, arranged for its page."""

from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

if TYPE_CHECKING:
    from probing.comparison import Comparison


def parse(report: dict[str, Any]) -> "Comparison":
    from probing.comparison import Comparison  # with NumPy, which the site needs only here

    return TypeAdapter(Comparison).validate_python(report)


def context(report: dict[str, Any]) -> dict[str, Any]:
    comparison = parse(report)
    tables = {"all": comparison.table(), "covered": comparison.table(covered=True)}
    return {
        "report": comparison,
        "tables": {
            name: {**vars(table), "marked_rows": [(None, row) for row in table.rows]}
            for name, table in tables.items()
        },
        "chart_data": report,
    }
