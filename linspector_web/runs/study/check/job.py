"""Find what a study has still to do. All that is wrong is named together, and nothing starts."""

from itertools import count

from linspector_web.jobs.job import Job
from linspector_web.runs.study import check_size, parameters_of
from linspector_web.runs.study.check import Checked, CheckRequest, gathered
from linspector_web.runs.study.check.merging import merged
from linspector_web.runs.study.check.missing import Missing, find_missing
from linspector_web.runs.study.check.planning import plan_of
from probing.results.wording import counted
from probing.studies.checks.problems import Problems

NOTHING = "Nothing is missing in this study. Add a model, a language or finished runs."
NO_MODEL = "This study has only gathered runs. Add a model, or more runs."


def run(request: CheckRequest, job: Job) -> Checked:
    problems, numbers = Problems(), count(len(request.cells))
    study = merged(request, job.files, problems)
    runs = gathered.read_runs(request, job, problems)
    plan, own_tasks, missing = None, request.own_tasks, Missing()
    if study.models:
        check_size(len(study.models) * len(study.languages))
        same = request.study.models if request.addition else ()
        new = [model.name for model in study.models if model not in same]
        plan, own_tasks = plan_of(study, own_tasks, job, problems, new)
        missing = find_missing(request, study, plan, numbers, job)
    problems.raise_any()
    copies = gathered.copies_of(runs, numbers)
    check_size(next(numbers))
    taken = {(each.place.model, each.place.language) for each in copies}
    unfinished = [
        *(it.place for it in missing.cells),
        *(it for it in request.cells if not it.is_done),
    ]
    for each in unfinished:
        if (each.model, each.language) in taken:
            problems.append(f"The study has another model called {each.model}. Rename the run's.")
    if not (missing.cells or missing.transfers or copies):
        problems += missing.impossible or [NOTHING if study.models else NO_MODEL]
    problems.raise_any()
    lines = plan.describe() if plan else []
    return Checked(
        study=parameters_of(study if plan else gathered.like(study, list(runs.values()))),
        kind="pairs" if study.is_of_pairs else "probe",
        own_tasks=own_tasks,
        lines=lines + [f"Gathered: {counted(len(copies), 'finished run')}."] * bool(copies),
        skipped=plan.skipped if plan else (),
        cells=missing.cells,
        copies=copies,
        transfers=missing.transfers,
    )
