"""An intervention's report, arranged for its page."""

from dataclasses import asdict, replace
from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import PUBLIC_MODEL, ResultPage, public, public_notices
from linspector_web.runs.pair_requests import is_made_up
from probing.causal.report import InterventionReport
from probing.causal.summary import cue_of

PUBLIC = public(
    *("kind", "version", "objective", "precision", "command"),
    *("feature", "files", "split", "direction", "skipped"),
    model=PUBLIC_MODEL,
    layers=public("layer"),
    notices=public_notices(own_text=True),
)


class InterventionPage(ResultPage[InterventionReport]):
    template = "result/intervene.html"
    exportable = True

    def load(self, report: Json) -> InterventionReport:
        return InterventionReport.from_dict(report)

    def context(self, result: InterventionReport) -> dict[str, Any]:
        return {
            "report": result,
            "cue": cue_of(result),
            "tables": {
                "layers": replace(result, name="").table(),
                "examples": result.example_table(),
                "skipped": result.skipped_table(),
            },
            "has_private_text": not is_made_up(result.notices),
            "chart_data": {name: asdict(figure) for name, figure in result.figures().items()},
        }

    def for_link_holder(self, report: Json) -> Any:
        examples = report["examples"] if is_made_up(self.load(report).notices) else []
        return PUBLIC(report) | {"examples": examples}


PAGE = InterventionPage()
