"""The numbers that a study's page draws. static/js/study/data.js reads them.

The many cells are rows without keys, and name their model, language and task by its place.
"""

from collections.abc import Iterable
from typing import Any

from probing.studies.result import Study
from probing_data.remedies import in_page


def chart_data(study: Study) -> dict[str, Any]:
    model = _places(study.ranked_models)
    language, task = _places(study.language_names), _places(study.task_names)
    return {
        "of_pairs": study.of_pairs,
        "models": study.ranked_models,
        "languages": list(map(vars, study.languages)),
        "tasks": list(study.task_names.values()),
        "runs": [
            {
                "model": model[run.model],
                "language": language[run.language],
                "tasks": [task[each] for each in run.tasks],
                "status": run.status,
                "error": in_page(run.error or ""),
                "layers": run.layers,
                "source": run.source,
            }
            for run in study.runs
        ],
        "skipped": [
            [language[it.language], task[it.task]] for it in study.skipped if it.task in task
        ],
        "benchmarks": [
            vars(it) | {"language": language[it.language], "task": task[it.task]}
            for it in study.benchmarks
        ],
        "cells": [
            [
                *(it.run, task[it.task], it.layer, it.best, it.tied, it.profile),
                *_rounded(it.value, *it.interval, it.share, it.coverage),
            ]
            for it in study.cells
        ],
        "standings": [
            [model[it.model], language[code], it.rank, *_rounded(it.mean, *it.interval)]
            for code, ranking in study.language_rankings.items()
            for it in ranking
        ],
        "profiles": [
            [
                {
                    "model": model[it.model],
                    "values": _rounded(*it.values),
                    "languages": [language[code] for code in it.languages],
                }
                for it in study.profiles(each)
            ]
            for each in task
        ],
        "transfer": [
            [
                *(model[it.model], task[it.task]),
                *(language[it.train_language], language[it.test_language], it.layer, it.rows),
                *(it.same_model, *_rounded(it.value, *it.interval, it.majority)),
            ]
            for it in study.transfer
        ],
    }


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def _rounded(*numbers: float) -> list[float]:
    """With digits to spare, so that the page rounds them as the exports do."""
    return [round(each, 8) for each in numbers]
