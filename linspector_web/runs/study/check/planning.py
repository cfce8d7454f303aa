"""The engine's plan of a study whose models and tasks are uploads."""

from collections.abc import Iterable

from linspector_web.jobs.job import Job
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.check import OwnTasks, files
from linspector_web.runs.study.inputs import StudyModel
from probing.studies.checks.problems import Problems
from probing.studies.paths import LANGUAGE
from probing.studies.plan import StudyPlan, plan_study
from probing.studies.spec import StudySpec
from probing_data.catalogue import any_language
from probing_data.errors import InputError


def plan_of(
    study: StudyRequest, known: OwnTasks, job: Job, problems: Problems, new: Iterable[str]
) -> tuple[StudyPlan, OwnTasks]:
    """It raises all `problems`, with its own. `known` are the tasks whose files may be gone.

    `new` names the models that were given just now, which are looked at.
    """
    found: OwnTasks = {}

    def own_tasks(spec: StudySpec, code: str) -> dict[str, str]:
        if not study.has_own_tasks:
            return {}
        if not (ids := files.own_tasks_in(study, code, job) or known.get(code)):
            raise InputError("The files of your tasks were deleted after use. Add them again.")
        found[code] = ids
        return ids

    def check_models(codes: list[str], into: Problems) -> None:
        into += problems
        for number, model in enumerate(study.models):
            job.progress(f"Checking the models: {model.name}", 0.5 + number / len(study.models) / 2)
            if _varies(study, model) or model.name in new:
                _check(study, model, codes, job, into)

    spec = study.study_spec()
    return plan_study(spec, job.progress, own_tasks=own_tasks, check_models=check_models), found


def _varies(study: StudyRequest, model: StudyModel) -> bool:
    return bool(model.by_language) or LANGUAGE in f"{model.hub} {model.member or study.member}"


def _check(
    study: StudyRequest, model: StudyModel, codes: list[str], job: Job, problems: Problems
) -> None:
    has = {each.language for each in model.by_language}
    if lacking := [any_language(code).name for code in codes if has and code not in has]:
        problems.append(f"{model.name}: There is no file for {', '.join(lacking)}. Add one.")
    for code in codes if _varies(study, model) else codes[:1] or [""]:
        cell = study.cell(model, code)
        if (code in has or not has) and files.are_here(cell.model.uploads, job):
            with problems.noting(model.name):
                files.look_at_model(cell, job)
