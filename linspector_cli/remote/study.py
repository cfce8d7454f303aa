"""Uploading what a study needs, and having the server do it."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from linspector_cli.remote.inputs import all_built, check_exists, model_request, tasks_request
from linspector_cli.remote.sending import Sender
from linspector_cli.remote.server import Server
from probing.comparison import comparable_report
from probing.exports.command import names_of, repeat_command
from probing.report import Report
from probing.schema import RunRecord
from probing.spec import RunSpec
from probing.studies.checks.names import by_name
from probing.studies.checks.problems import Problems
from probing.studies.paths import in_language, varies_by_language
from probing.studies.plan import PlannedRun, StudyPlan, plan_study
from probing.studies.result import Study
from probing.studies.run_result import RunResult
from probing.studies.spec import StudySpec
from probing_data import read_own_tasks
from probing_data.errors import InputError
from probing_data.inputs import data_files
from probing_data.progress import Progress

Fields = dict[str, Any]
Notes = tuple[str, ...]  # on how tasks were built here, since the server sees only what was built


def plan_on_server(spec: StudySpec, progress: Progress) -> StudyPlan:
    """Only the server looks inside the models, but a missing file is named before any is sent."""

    def check_files(codes: list[str], problems: Problems) -> None:
        for name, model in by_name(spec.models, Problems()).items():
            for code in codes or [""] * (not varies_by_language(model)):
                with problems.noting(name):
                    check_exists(_typed(in_language(model, code)))

    return plan_study(spec, progress, check_models=check_files)


def study_on_server(
    url: str,
    plan: StudyPlan,
    progress: Progress,
    on_result: Callable[[RunResult], None],
    on_link: Callable[[str], None],
) -> Study:
    """The page's link comes as soon as the study has started, and the runs' results at its end."""
    server, notes = Server(url), dict[str, Notes]()
    with ExitStack() as cleanup:
        state = server.start(_request(plan, Sender(server, cleanup, progress), notes))
        on_link(server.url + state["url"])
        study, content = server.follow(state, progress)
    result = Study.from_dict(content, "The server's answer")
    planned = {(run.model, run.language): run for run in plan.runs}
    cells = server.call("GET", f"/runs/{study}/cells").json()
    for number, (cell, stood) in enumerate(zip(cells, result.runs, strict=False)):
        progress(f"Fetching the reports: {stood.model} in {stood.language}", number / len(cells))
        if run := planned.get((stood.model, stood.language)):
            report = None if stood.error else _report(server, cell["run"], run, notes)
            on_result(run.result(report, stood.error))
    return result


def _report(server: Server, cell: str, run: PlannedRun, notes: dict[str, Notes]) -> RunRecord:
    report = comparable_report(server.call("GET", f"/runs/{cell}/report").json(), run.model)
    if isinstance(report, Report) and isinstance(run.spec, RunSpec):
        how_read = notes.get(run.language) or report.how_read
        return replace(report, command=repeat_command(run.spec, report), how_read=how_read)
    return report


def _request(plan: StudyPlan, sender: Sender, notes: dict[str, Notes]) -> Fields:
    """It fills `notes`, by language."""
    spec, first = plan.spec, plan.runs_of(plan.models[0])
    own: dict[str, Fields] = {}  # by language
    is_by_language = any(map(varies_by_language, spec.own_files))
    for run in first if spec.own_files else ():
        if is_by_language or not own:
            sent = _own_tasks(spec, run.language, sender)
        own[run.language], notes[run.language] = sent
    request = spec.shared.for_a_server() | {
        "kind": "study",
        "languages": [each.code for each in plan.languages],
        "transfer": spec.transfer,
        "pairs": bool(spec.pairs),
    }
    request.pop("language", None)  # each run has its own
    if is_by_language:
        request["tasks_by_language"] = [
            {"language": code, "uploads": it["task_uploads"], "names": it["task_names"]}
            for code, it in own.items()
        ]
    elif own:
        request |= next(iter(own.values()))
    models = by_name(spec.models, Problems()).items()
    named = [{"name": name} | _model(it, plan.runs_of(name), own, sender) for name, it in models]
    return request | {"models": named}


def _own_tasks(spec: StudySpec, code: str, sender: Sender) -> tuple[Fields, Notes]:
    paths = [Path(_typed(in_language(each, code))) for each in spec.own_files]
    if isinstance(shared := spec.shared, RunSpec):
        own = read_own_tasks(paths, columns=shared, seed=shared.seed)
        sent = tasks_request(replace(shared, task_dirs=tuple(paths)), own, names_of(paths), sender)
        return sent, tuple(own.notes) if all_built(own) else ()
    uploads = [
        sender.send(it, filename=name, role="data") for it, name in data_files(paths).items()
    ]
    return {"task_uploads": uploads, "task_names": []}, ()


def _model(
    model: Any, runs: Sequence[PlannedRun], own: dict[str, Fields], sender: Sender
) -> Fields:
    def send(run: PlannedRun, *, is_its_own: bool) -> Fields:
        """A file that only this run reads needs only the rows of its tasks."""
        spec, given, choice = run.spec, _typed(run.spec.model), None
        if is_its_own and isinstance(spec, RunSpec):
            choice = {name: getattr(spec, name) for name in ("language", "suite", "tasks", "seed")}
            choice |= own.get(run.language, {})
        return dict(
            model_request(given, (), spec.member, names_of([given]), sender, choice)["model"]
        )

    if not varies_by_language(model):
        return send(runs[0], is_its_own=len(runs) == 1)
    if not any(Path(_typed(run.spec.model)).exists() for run in runs):
        return {"hub": os.fspath(model)}
    files = [{"language": run.language} | send(run, is_its_own=True) for run in runs]
    if lacking := [each["language"] for each in files if "uploads" not in each]:
        raise InputError(f"There is no file {in_language(model, lacking[0])}. Check its name.")
    return {"by_language": files}


def _typed(given: str | os.PathLike[str]) -> str:
    return os.path.expanduser(given)  # noqa: PTH111
