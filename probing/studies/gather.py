"""A study from reports, whichever way they were made. It runs nothing and reads no file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from probing.minimal_pairs.schema import PairsRecord
from probing.results.compared_runs import why_different
from probing.schema import RunRecord, Score
from probing.studies.exports.methods import methods_of_cells
from probing.studies.exports.notices import notices_of
from probing.studies.result import Study
from probing.studies.run_result import RunResult, describe_run, with_study_ids
from probing.studies.schema import (
    Skipped,
    StudyLanguage,
    StudyRun,
    StudyTask,
    Transfer,
)
from probing.studies.statistics.cells import benchmark_of, cells_of
from probing.studies.statistics.ranking import rank, shared_by_all
from probing.studies.statistics.shares import Contest
from probing.version import __version__
from probing_data.catalogue import any_language, in_task_order, task_kind
from probing_data.catalogue.families import family_of
from probing_data.errors import InputError
from probing_data.minimal_pairs.blimp import BLIMP, blimp_tasks

__all__ = ["RunResult", "gather"]

Scores = dict[str, tuple[Score, RunRecord]]  # by model


def gather(
    results: Iterable[RunResult | RunRecord],
    *,
    skipped: Iterable[Skipped] = (),
    transfer: Iterable[Transfer] = (),
    transfer_errors: Mapping[str, str] | None = None,
) -> Study:
    """Rank the models of finished runs. Reports whose models have one name are one model.

    results: Reports, or `RunResult`s, which may rename a model or stand for a run with no report.
    skipped: The tasks that a language does not have, from the plan.
    transfer: What `transfer_of` gave for each model.
    transfer_errors: By model, why it gave nothing.
    """
    given = [
        with_study_ids(it) if isinstance(it, RunResult) else RunResult.of(it) for it in results
    ]
    runs, skipped, transfer = tuple(map(describe_run, given)), tuple(skipped), tuple(transfer)
    models = tuple(dict.fromkeys(run.model for run in runs))
    reports = [(each.model, each.report) for each in given if each.report]
    if len(kinds := {isinstance(report, PairsRecord) for _, report in reports}) > 1:
        raise InputError("Probes and minimal pairs have no common mean. Make a study of each.")
    languages = _languages([*runs, *skipped], [report for _, report in reports])
    tasks = _tasks(runs, [report for _, report in reports])
    scores = _scores(sorted(reports, key=lambda each: models.index(each[0])))
    contests = [
        Contest.of(language.code, scores[language.code, task.id])
        for language in languages
        for task in tasks
        if (language.code, task.id) in scores
    ]
    shared = shared_by_all(contests)
    ranking, contrasts = rank(shared)
    blimp = [each for each in shared if each.task.suite == BLIMP]
    in_ranking = {(each.language, each.task.id) for each in shared}
    return Study(
        version=__version__,
        of_pairs=True in kinds,
        models=models,
        languages=languages,
        tasks=tasks,
        runs=runs,
        skipped=skipped,
        benchmarks=tuple(
            benchmark_of(each, (each.language, each.task.id) in in_ranking) for each in contests
        ),
        cells=cells_of(given, contests),
        ranking=ranking,
        contrasts=contrasts,
        language_rankings={
            code: rank(shared_by_all([each for each in contests if each.language == code]))[0]
            for code in dict.fromkeys(each.language for each in contests)
        },
        phenomenon_rankings={
            name: rank([each for each in blimp if blimp_tasks().get(each.task.id) == name])[0]
            for name in sorted({blimp_tasks().get(each.task.id, "") for each in blimp} - {""})
        },
        transfer=transfer,
        transfer_errors=dict(transfer_errors or {}),
        notices=notices_of(reports),
        probing_methods=methods_of_cells([report for _, report in reports]),
    )


def _languages(
    parts: Sequence[StudyRun | Skipped], reports: Sequence[RunRecord]
) -> tuple[StudyLanguage, ...]:
    names = {report.language: report.language_name for report in reports}
    found = [
        StudyLanguage(code, names.get(code) or any_language(code).name, *family_of(code))
        for code in dict.fromkeys(each.language for each in parts)
    ]
    return tuple(sorted(found, key=lambda it: (not it.family, it.family, it.branch, it.name)))


def _tasks(runs: Sequence[StudyRun], reports: Sequence[RunRecord]) -> tuple[StudyTask, ...]:
    names = {task.id: task.name for report in reports for task in report.tasks}
    ids = in_task_order({task for run in runs for task in run.tasks})
    return tuple(StudyTask(task, names.get(task) or task_kind(task).name) for task in ids)


def _scores(reports: Sequence[tuple[str, RunRecord]]) -> dict[tuple[str, str], Scores]:
    """By language and task, once it is clear that the models were tested on the same rows."""
    found: dict[tuple[str, str], Scores] = defaultdict(dict)
    for model, report in reports:
        for task, score in report.select().items():
            others = found[report.language, task]
            if model in others:
                raise InputError(
                    f"Two results of a model called {model} have {task} in {report.language_name}. "
                    "Leave one out, or give the models different names."
                )
            first, (_, theirs) = next(iter(others.items()), (model, (score, report)))
            if why := why_different(theirs, theirs.task(task), report, report.task(task)):
                raise InputError(
                    f"{first} and {model} were tested on different data in {report.language_name}: "
                    f"{why}. Probe both on the same tasks."
                )
            others[model] = score, report
    return found
