"""From a study's spec to its runs, checked before any model is loaded."""

import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from probing.file_names import short_names
from probing.pipeline.extract import choose_layers
from probing.pipeline.opening import open_sources
from probing.schema import FINAL
from probing.spec import RunSpec
from probing.store import open_store
from probing.studies.schema import Skipped
from probing.studies.selection import Problems, choose_languages, choose_offers
from probing.studies.spec import LANGUAGE, NamedModel, StudySpec, is_here, varies_by_language
from probing.studies.wording import counted, some_of
from probing_data import Language
from probing_data.catalogue import in_task_order
from probing_data.progress import Progress, portion, silent


@dataclass(frozen=True)
class PlannedRun:
    """One model in one language. `probing.run(spec)` gives a cell for each of the `tasks`."""

    model: str
    language: str
    tasks: tuple[str, ...]
    spec: RunSpec


@dataclass(frozen=True)
class StudyPlan:
    spec: StudySpec
    models: tuple[str, ...]
    languages: tuple[Language, ...]
    runs: tuple[PlannedRun, ...]  # model by model
    skipped: tuple[Skipped, ...]

    def runs_of(self, model: str) -> list[PlannedRun]:
        return [run for run in self.runs if run.model == model]

    def describe(self) -> list[str]:
        """What will run and what is skipped, in sentences."""
        used = {run.language for run in self.runs}
        languages = [each.name for each in self.languages if each.code in used]
        tasks = in_task_order({task for run in self.runs for task in run.tasks})
        cells = counted(sum(len(run.tasks) for run in self.runs), "cell")
        lines = [
            f"{cells}: {counted(len(self.models), 'model')} ({some_of(self.models)}), "
            f"{counted(len(languages), 'language')} ({some_of(languages)}) and "
            f"{counted(len(tasks), 'task')} ({some_of(tasks)})."
        ]
        for task in in_task_order({each.task for each in self.skipped}):
            lacking = ", ".join(each.language for each in self.skipped if each.task == task)
            lines.append(f"Skipped: there is no task {task} for {lacking}.")
        return lines


def plan_study(
    spec: StudySpec, progress: Progress = silent, *, open_models: bool = True
) -> StudyPlan:
    """One `InputError` names all that is wrong. No weights are downloaded or loaded.

    Without `open_models` no model is looked at, so each may be any stand-in with a name.
    """
    problems = Problems()
    models = _by_name(spec.models, problems)
    languages = choose_languages(spec, problems)
    offers = choose_offers(spec, languages, problems, portion(progress, 0, 0.5))
    runs = []
    for name, model in models.items():
        for language, offer in offers.items():
            run = spec.run_spec(model, language.code, tuple(offer.all))
            run = run if offer.own else replace(run, task_dirs=())
            runs += [PlannedRun(name, language.code, run.tasks, run)] if offer.all else []
    if open_models:
        idle = {each for each, offer in offers.items() if runs and not offer.all}
        codes = [each.code for each in languages if each not in idle]
        _check_models(spec, models, codes, problems, portion(progress, 0.5, 1))
    if spec.transfer and len(languages) == 1 and not problems:
        problems.append("Transfer needs two languages or more. Add one, or leave it out.")
    problems.raise_any()
    tasks = in_task_order({task for offer in offers.values() for task in offer.all})
    skipped = (
        Skipped(language.code, task)
        for language, offer in offers.items()
        for task in tasks
        if task not in offer.all
    )
    return StudyPlan(spec, tuple(models), tuple(languages), tuple(runs), tuple(skipped))


def _by_name(models: tuple[NamedModel, ...], problems: Problems) -> dict[str, Any]:
    if not models:
        problems.append("Give the study's models, each as --model MODEL or --model NAME=MODEL.")
    paths = {_path(model) for name, model in models if not name}
    short = short_names([path for path in paths if path])

    def own_name(model: Any) -> str:
        if not (path := _path(model)):
            return model if isinstance(model, str) else ""
        says_nothing = short[path].partition(".")[0] == LANGUAGE
        return f"{path.parent.name}/{path.name}" if says_nothing else short[path]

    named = [(name or own_name(model), model) for name, model in models]
    for name, times in Counter(name for name, _ in named).items():
        if not name:
            problems.append("A model in memory needs a name. Give a dict from name to model.")
        elif times > 1:
            problems.append(f"{times} models are called {name}. Name each, as NAME=MODEL.")
    return dict(named)


def _path(model: Any) -> Path | None:
    """A result names no more folders than it must."""
    if isinstance(model, os.PathLike) or (isinstance(model, str) and is_here(model)):
        return Path(os.path.abspath(os.path.expanduser(model)))  # noqa: PTH100, PTH111
    return None


def _check_models(
    spec: StudySpec,
    models: dict[str, Any],
    codes: list[str],
    problems: Problems,
    progress: Progress,
) -> None:
    for number, (name, model) in enumerate(models.items()):
        progress(f"Checking the models: {name}", number / len(models))
        for code in codes if varies_by_language(model) else codes[:1] or [""]:
            run = spec.run_spec(model, code, ())
            with problems.noting(name), ExitStack() as cleanup:
                sources, _ = open_sources(run, open_store(run.cache), cleanup)
                choose_layers(sources[FINAL], run.layers)
