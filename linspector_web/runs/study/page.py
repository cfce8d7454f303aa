"""A study, arranged for its page."""

from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import ResultPage
from linspector_web.runs.study.charts import chart_data
from linspector_web.runs.study.public import PUBLIC_STUDY
from linspector_web.runs.study.ranking import contrast_table, ranking_plot
from probing.results.wording import counted
from probing.studies.result import Study
from probing.studies.views import transferred
from probing.studies.wording import some_of
from probing_data.catalogue import task_kind
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.suites import SUITES

MOST_OPEN_TASKS = 4


class StudyPage(ResultPage[Study]):
    template = "result/study.html"
    exportable = True

    def load(self, report: Json) -> Study:
        return Study.from_dict(report)

    def context(self, result: Study) -> dict[str, Any]:
        ranked = {each.model for each in result.ranking}
        parts = result.language_names, result.task_names
        return {
            "report": result,
            "scope": " · ".join(some_of(list(names.values())) for names in parts),
            "ranking": ranking_plot(result.ranking) if ranked else None,
            "unranked": [model for model in result.models if model not in ranked],
            "shared_cells": counted(sum(each.shared for each in result.benchmarks), "cell"),
            "contrasts": contrast_table(result),
            "failures": _failures(result),
            "has_pending": any(run.status == "pending" for run in result.runs),
            "has_private_text": any(it.suite not in (*SUITES, BLIMP) for it in result.benchmarks),
            "task_panels": _task_panels(result),
            "chart_data": chart_data(result),
        }

    def for_link_holder(self, report: Json) -> Any:
        return PUBLIC_STUDY(report)


PAGE = StudyPage()


def _failures(study: Study) -> list[tuple[str, list[str], str]]:
    """A model that fails often does so in the same way in every language: that is said once."""
    places: dict[tuple[str, str], list[str]] = {}
    for run in study.failed:
        name = study.language_names[run.language]
        places.setdefault((run.model, run.error or ""), []).append(name)
    for model, error in study.transfer_errors.items():
        places.setdefault((model, error), []).append("transfer")
    return [(model, where, error) for (model, error), where in places.items()]


def _task_panels(study: Study) -> list[dict[str, Any]]:
    """Minimal pairs in one language need none: the overview has all their numbers."""
    if study.of_pairs and len(study.languages) == 1:
        return []
    # An own task may have a known id and ask something else.
    of_suites = {each.task for each in study.benchmarks if each.suite in SUITES}
    own = {each.task for each in study.benchmarks} - of_suites
    layered = {cell.task for cell in study.cells if len(cell.profile) > 1}
    carried_over = {task for _, task in transferred(study)}
    return [
        {
            "name": task.name,
            "kind": task_kind(task.id) if task.id in of_suites else None,
            "is_own": task.id in own,
            "is_open": place == 0 or len(study.tasks) <= MOST_OPEN_TASKS,
            "has_layers": task.id in layered,
            "has_transfer": task.id in carried_over,
        }
        for place, task in enumerate(study.tasks)
    ]
