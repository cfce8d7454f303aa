"""Carrying out a study, one model after another. The store answers what was done before."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from probing.exports.command import repeat_command
from probing.minimal_pairs.run import run_pairs
from probing.minimal_pairs.spec import PairsSpec
from probing.pipeline.kept import KeptModel
from probing.pipeline.plan import plan_run
from probing.pipeline.run import carry_out
from probing.report import Report
from probing.studies.file import read_options
from probing.studies.folder import StudyFolder
from probing.studies.gather import RunResult, gather
from probing.studies.plan import PlannedRun, StudyPlan, plan_study
from probing.studies.result import Study
from probing.studies.schema import Transfer
from probing.studies.spec import StudySpec
from probing.studies.transfer import transfer_of, with_best_probes
from probing_data.errors import InputError
from probing_data.progress import Progress, portion, silent

PLANNING, SAVING = 0.03, 0.03  # of the progress
TRANSFERRING = 0.1  # of each model's


def _ignore(given: object) -> None:
    pass


def study(
    models: Any,
    languages: Any = None,
    *,
    out: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
    on_plan: Callable[[StudyPlan], None] = _ignore,
    on_result: Callable[[RunResult], None] = _ignore,
    **options: Any,
) -> Study:
    """Probe several models in several languages, and rank them.

    Bad input raises `InputError` before any work. A run that fails later is in `Study.failed`.

    models: A list of paths and Hub names, each perhaps as `NAME=MODEL`, in which `{language}`
        stands for the code; or a dict from name to anything that `probe` takes. Or else the
        whole study, as a `StudySpec` or the path of a TOML file.
    languages: Codes or English names, or "all".
    out: A folder for each run's report, and the tables and figures.
    progress: Is called with the present step, and the share of the work that is done.
    on_plan: Is called once the input is checked, with what will run and what is skipped.
    on_result: Is called as each run ends, with its report or its error.
    options: `transfer`, and those of `probe` but `checkpoints`; or `pairs` or the suite "blimp",
        and those of `score_pairs`. They overrule a file's.
    """
    options |= {} if languages is None else {"languages": languages}
    if isinstance(models, StudySpec):
        spec = StudySpec.of(**models.as_options() | options)
    elif isinstance(models, str | os.PathLike) and os.fspath(models).lower().endswith(".toml"):
        spec = StudySpec.of(**read_options(models) | options)
    else:
        spec = StudySpec.of(models=models, **options)
    plan = plan_study(spec, portion(progress, 0, PLANNING))
    folder = None if out is None else StudyFolder(out, plan)
    on_plan(plan)

    def finished(result: RunResult) -> None:
        if folder:
            folder.add(result)
        on_result(result)

    result = run_study(plan, portion(progress, PLANNING, 1 - SAVING), finished)
    if folder:
        folder.finish(result, progress=portion(progress, 1 - SAVING, 1))
        folder.raise_problems()
    return result


def run_study(
    plan: StudyPlan, progress: Progress = silent, on_result: Callable[[RunResult], None] = _ignore
) -> Study:
    """`progress` and `on_result` are as for `study`."""
    results: list[RunResult] = []
    transfer: list[Transfer] = []
    transfer_errors = {}
    for number, model in enumerate(plan.models):
        part = portion(progress, number / len(plan.models), (number + 1) / len(plan.models))
        runs, reports, kept = plan.runs_of(model), {}, KeptModel()
        step = (1 - TRANSFERRING * plan.spec.transfer) / len(runs)
        for place, run in enumerate(runs):
            result = _attempt(run, kept, portion(part, place * step, (place + 1) * step))
            on_result(result)
            if isinstance(result.report, Report):
                reports[run.language] = with_best_probes(result.report)
                result = replace(result, report=replace(reports[run.language], probes={}))
            results.append(result)
        if plan.spec.transfer:
            done = [run for run in runs if run.language in reports]
            last = portion(part, 1 - TRANSFERRING, 1)
            try:
                transfer += transfer_of(done, last, reports=reports, kept=kept)
            except Exception as error:
                transfer_errors[model] = _message(error)
    return gather(results, skipped=plan.skipped, transfer=transfer, transfer_errors=transfer_errors)


def _attempt(run: PlannedRun, kept: KeptModel, progress: Progress) -> RunResult:
    def named(step: str, done: float) -> None:
        progress(f"{run.model} in {run.language}: {step}", done)

    try:
        if isinstance(run.spec, PairsSpec):
            return run.result(run_pairs(run.spec, progress=named, kept=kept))
        with ExitStack() as cleanup:
            plan = plan_run(run.spec, cleanup, portion(named, 0, 0))
            report = carry_out(plan, named, kept=kept)
        return run.result(replace(report, command=repeat_command(run.spec, report)))
    except Exception as error:  # whatever it is, the other runs may not have it
        return run.result(error=_message(error))


def _message(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
