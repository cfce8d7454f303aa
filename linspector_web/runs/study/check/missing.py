"""Which of a plan's runs are still to do, and whether their files are at hand."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from linspector_web.jobs.job import Job, Json
from linspector_web.runs.study import StudyRequest, parameters_of
from linspector_web.runs.study.cells import Place
from linspector_web.runs.study.check import CheckRequest, NewCell, files
from linspector_web.runs.study.transfer import TransferRequest
from probing.studies.checks.problems import Problems
from probing.studies.plan import StudyPlan
from probing_data.catalogue import any_language


@dataclass
class Missing:
    cells: list[NewCell] = field(default_factory=list)
    transfers: dict[str, Json] = field(default_factory=dict)  # by model
    impossible: Problems = field(default_factory=Problems)  # why failed runs cannot run again


def find_missing(
    request: CheckRequest, study: StudyRequest, plan: StudyPlan, numbers: Iterator[int], job: Job
) -> Missing:
    problems, missing = Problems(), Missing()
    earlier = {(cell.model, cell.language): cell for cell in request.cells}
    gathered = {cell.model for cell in request.cells} - {each.name for each in request.study.models}
    mark = cache(partial(files.mark, job=job))
    for model in study.models:
        if model.name in gathered:
            problems.append(_taken(model.name))
        new, kept = [], []
        for run in plan.runs_of(model.name):
            cell = study.cell(model, run.language, run.spec)
            old = earlier.get((run.model, run.language))
            of_model = mark(cell.model.uploads)
            place = Place(
                number=old.number if old else next(numbers),
                **{name: getattr(run, name) for name in ("model", "language", "tasks", "renamed")},
                model_mark=of_model and f"{of_model} {cell.model.hub} {cell.member or ''}",
                tasks_mark=mark(study.own_files(run.language)[0]),
            )
            if old and old.error is None:
                problems += _differences(place, old)
                kept += [(place, cell)] * bool(old.model_mark)
            elif gone := _gone(place):
                (missing.impossible if old else problems).extend(gone)
            else:
                new.append((place, cell))
        missing.cells += [NewCell(place, parameters_of(cell)) for place, cell in new]
        if study.transfer and (new or model.name not in request.transferred):
            if gone := [problem for place, _ in kept for problem in _gone(place)]:
                (problems if new else missing.impossible).extend(gone)
            elif runs := sorted([*kept, *new], key=lambda each: each[0].number):
                places, cells = zip(*runs, strict=True)
                transfer = TransferRequest(places=places, cells=cells)
                missing.transfers[model.name] = parameters_of(transfer)
    problems.raise_any()
    return missing


def _taken(model: str) -> str:
    return f"The study has another model called {model}. Give this one a name of its own."


def _gone(place: Place) -> list[str]:
    language = any_language(place.language).name
    of_model = f"{place.model}: Its files were deleted after use. Add them again, under this name."
    of_tasks = f"{language}: The files of your tasks were deleted after use. Add them again."
    return [of_model] * (not place.model_mark) + [of_tasks] * (not place.tasks_mark)


def _differences(new: Place, old: Place) -> Iterator[str]:
    if new.model_mark and old.model_mark not in ("", new.model_mark):
        yield _taken(new.model)
    if new.tasks_mark and old.tasks_mark not in ("", new.tasks_mark):
        yield (
            f"{any_language(new.language).name}: These are not the task files that the other "
            "models were tested on. Add the same files, or start a new study."
        )
