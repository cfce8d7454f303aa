"""From a study's spec to its runs, checked before any model is loaded."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from probing.minimal_pairs.scorer import Scorer
from probing.minimal_pairs.spec import PairsSpec
from probing.pipeline.opening import open_sources
from probing.pipeline.request import choose_layers
from probing.pipeline.stored_vectors import source_key
from probing.results.wording import counted
from probing.schema import FINAL, RunRecord
from probing.spec import RunSpec
from probing.store import key_of, open_store
from probing.studies.checks.languages import choose_languages
from probing.studies.checks.names import by_name
from probing.studies.checks.offers import OwnTasks, choose_offers, own_tasks_in
from probing.studies.checks.problems import Problems
from probing.studies.paths import varies_by_language
from probing.studies.run_result import RunResult
from probing.studies.schema import Skipped
from probing.studies.spec import StudySpec
from probing.studies.wording import some_of
from probing_data import Language
from probing_data.catalogue import in_task_order
from probing_data.progress import Progress, portion, silent


@dataclass(frozen=True)
class PlannedRun:
    """One model in one language. The run of its `spec` gives a cell for each of the `tasks`."""

    model: str
    language: str
    tasks: tuple[str, ...]
    spec: RunSpec | PairsSpec
    renamed: dict[str, str] = field(default_factory=dict)  # a task's id in the run: that in `tasks`

    def result(self, report: RunRecord | None = None, error: str | None = None) -> RunResult:
        """What `gather` takes. With neither, the run is pending."""
        return RunResult(self.model, self.language, self.tasks, report, error, self.renamed)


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
    spec: StudySpec,
    progress: Progress = silent,
    *,
    open_models: bool = True,
    own_tasks: OwnTasks = own_tasks_in,
    check_models: Callable[[list[str], Problems], None] | None = None,
) -> StudyPlan:
    """One `InputError` names all that is wrong. No weights are downloaded or loaded.

    Without `open_models` no model is looked at, so each may be any stand-in with a name.
    The site, whose files are uploads, lists `own_tasks` and does `check_models` in its own way.
    """
    problems = Problems()
    models = by_name(spec.models, problems)
    languages = choose_languages(spec, problems)
    offers = choose_offers(spec, languages, problems, portion(progress, 0, 0.5), own_tasks)
    runs = []
    for name, model in models.items():
        for language, offer in offers.items():
            if offer.all:
                run = spec.run_spec(model, language.code, offer.own.values(), offer.of_suite)
                renamed = {old: new for new, old in offer.own.items() if old != new}
                runs.append(PlannedRun(name, language.code, tuple(offer.all), run, renamed))
    idle = {each for each, offer in offers.items() if runs and not offer.all}
    codes = [each.code for each in languages if each not in idle]
    if check_models:
        check_models(codes, problems)
    elif open_models:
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
            with problems.noting(name), ExitStack() as cleanup:
                check_model(spec.run_spec(model, code), cleanup)


def check_model(run: RunSpec | PairsSpec, cleanup: ExitStack) -> None:
    opening = run if isinstance(run, RunSpec) else run.for_opening(run.language)
    store = open_store(run.cache)
    source = open_sources(opening, store, cleanup)[0][FINAL]
    if not store.get(key := key_of("checked", source_key(source))):  # which may import torch
        source.check()
        store.put(key, True)
    if isinstance(run, RunSpec):
        choose_layers(source, run.layers)
    else:
        Scorer(source, (), opening.precision, store)  # which refuses a model without a head
