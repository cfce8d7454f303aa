"""A study from reports, whichever way they were made. It runs nothing and reads no file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from probing.report import Report
from probing.results.compared_runs import why_different
from probing.schema import FINAL, RunRecord, Score
from probing.studies.methods import methods_of_cells
from probing.studies.notices import notices_of
from probing.studies.ranking import rank, shared_by_all, tied_with_best
from probing.studies.result import Study
from probing.studies.schema import (
    Benchmark,
    Cell,
    Skipped,
    Status,
    StudyLanguage,
    StudyRun,
    StudyTask,
    Transfer,
)
from probing.studies.shares import Contest
from probing.version import __version__
from probing_data.catalogue import any_language, in_task_order, task_kind
from probing_data.catalogue.families import family_of
from probing_data.errors import InputError

Scores = dict[str, tuple[Score, RunRecord]]  # by model


@dataclass(frozen=True)
class RunResult:
    """One model in one language: its report, or its error, or neither if it is still to run."""

    model: str  # as the study calls it
    language: str  # the code
    tasks: tuple[str, ...] = ()  # those that were planned; a report says its own
    report: RunRecord | None = None
    error: str | None = None

    @classmethod
    def of(cls, report: RunRecord, model: str = "") -> Self:
        return cls(model or report.model.name, report.language, report=report)


def gather(
    results: Iterable[RunResult | Report],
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
    given = [each if isinstance(each, RunResult) else RunResult.of(each) for each in results]
    runs, skipped, transfer = tuple(map(_describe, given)), tuple(skipped), tuple(transfer)
    models = tuple(dict.fromkeys(run.model for run in runs))
    reports = [(each.model, each.report) for each in given if each.report]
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
    in_ranking = {(each.language, each.task.id) for each in shared}
    return Study(
        version=__version__,
        models=models,
        languages=languages,
        tasks=tasks,
        runs=runs,
        skipped=skipped,
        benchmarks=tuple(
            _benchmark(each, (each.language, each.task.id) in in_ranking) for each in contests
        ),
        cells=_cells(given, contests),
        ranking=ranking,
        contrasts=contrasts,
        language_rankings={
            code: rank(shared_by_all([each for each in contests if each.language == code]))[0]
            for code in dict.fromkeys(each.language for each in contests)
        },
        transfer=transfer,
        transfer_errors=dict(transfer_errors or {}),
        notices=notices_of(reports),
        probing_methods=methods_of_cells([report for _, report in reports]),
    )


def _describe(result: RunResult) -> StudyRun:
    if not (report := result.report):
        status: Status = "pending" if result.error is None else "failed"
        return StudyRun(result.model, result.language, tuple(result.tasks), status, result.error)
    return StudyRun(
        result.model,
        report.language,
        tuple(task.id for task in report.tasks),
        "done",
        source=report.model.name,
        fingerprint=""
        if report.model.fingerprint_of == "used-vectors"
        else report.model.fingerprint,
        revision=report.model.revision,
        precision=report.precision,
        layers=tuple(report.layers),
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


def _benchmark(contest: Contest, shared: bool) -> Benchmark:
    task, baseline = contest.task, contest.baseline
    about = contest.language, task.id, task.suite, contest.metric, task.rows["test"]
    return Benchmark(*about, baseline.name, baseline.value, shared)


def _cells(results: Sequence[RunResult], contests: Sequence[Contest]) -> tuple[Cell, ...]:
    standings = {}
    for contest in contests:
        tied, top = tied_with_best(contest), float(contest.values.max())
        for model, share in zip(contest.models, contest.shares.tolist(), strict=True):
            standings[model, contest.language, contest.task.id] = share, top, model in tied
    cells = []
    for number, result in enumerate(results):
        if not (report := result.report):
            continue
        final = (each for each in report.scores if each.checkpoint == FINAL)
        values = {(each.task, each.layer): round(each.value, 3) for each in final}
        for task, score in report.select().items():
            share, top, is_tied = standings[result.model, report.language, task]
            cells.append(
                Cell(
                    *(result.model, report.language, task, score.layer, score.metric),
                    *(score.value, score.interval, share, score.coverage),
                    best=score.value == top,
                    tied=is_tied and score.value != top,
                    run=number,
                    profile=tuple(values.get((task, layer)) for layer in report.layers),
                )
            )
    return tuple(cells)
