"""A comparison, arranged for its page."""

from dataclasses import replace
from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import ResultPage, public, public_notices
from linspector_web.runs.task_cards import PUBLIC_TASK, task_cards
from probing.comparison import PARTS, Comparison
from probing.schema import FORMAT

PUBLIC = public(
    *("language_name", "names", "task_names"),
    notices=public_notices(own_text=True),
    **dict.fromkeys(PARTS, public("task", "a", "b", "metric", "layer_a", "layer_b")),
    tasks=PUBLIC_TASK,
)


class ComparisonPage(ResultPage[Comparison]):
    template = "result/compare.html"
    exportable = True

    def load(self, report: Json) -> Comparison:
        return Comparison.from_dict(report)

    def context(self, result: Comparison) -> dict[str, Any]:
        return _arrange(result)

    def migrate(self, report: Json) -> Json:
        return report if report["format"] == FORMAT else self.load(report).to_dict()

    def for_link_holder(self, report: Json) -> Any:
        return PUBLIC(report)


PAGE = ComparisonPage()


def _arrange(comparison: Comparison) -> dict[str, Any]:
    unnamed = replace(comparison, name="")  # the page's heading has the name
    return {
        "report": comparison,
        "tables": {"all": unnamed.table(), "covered": unnamed.table(covered=True)},
        "task_cards": [] if comparison.of_pairs else task_cards(comparison.tasks),
        "chart_data": {
            "names": comparison.names,
            "task_names": comparison.task_names,
            "of_pairs": comparison.of_pairs,
            "metric": comparison.metric.title(),
            **{part: list(map(vars, getattr(comparison, part))) for part in PARTS},
        },
    }
