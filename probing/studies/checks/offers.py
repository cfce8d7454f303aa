"""Which tasks each language of a study has, of those that were asked for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from probing.minimal_pairs.spec import PairsSpec
from probing.studies.checks.problems import Problems
from probing.studies.paths import LANGUAGE, in_language, is_here, varies_by_language
from probing.studies.spec import StudySpec
from probing_data import Language, load_tasks
from probing_data.catalogue import in_task_order
from probing_data.errors import InputError, not_found, suggestion
from probing_data.minimal_pairs.blimp import blimp_tasks
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.progress import Progress
from probing_data.selection import choose_tasks, spellings
from probing_data.suites import find_suite

OwnTasks = Callable[[StudySpec, str], dict[str, str]]  # from a language's code to `Offer.own`


@dataclass(frozen=True)
class Offer:
    own: dict[str, str]  # by each task's id in the study, its id in a run
    of_suite: list[str]

    @property
    def all(self) -> list[str]:
        return in_task_order({*self.own, *self.of_suite})


def choose_offers(
    spec: StudySpec,
    languages: list[Language],
    problems: Problems,
    progress: Progress,
    own_tasks: OwnTasks,
) -> dict[Language, Offer]:
    """All own tasks run unless some are named. Beside them, a suite's run only if named."""
    offers, typed = {}, _with_phenomena_spelled_out(spec)
    for number, language in enumerate(languages):
        progress(f"Checking the tasks: {language.name}", number / len(languages))
        with problems.noting(language.name if any(map(varies_by_language, spec.own_files)) else ""):
            offers[language] = Offer(own_tasks(spec, language.code), _of_suite(spec, language))
    known = spellings({task for offer in offers.values() for task in offer.all})
    if offers and len(offers) == len(languages):
        ids = in_task_order(set(known.values()))
        problems += [
            f"None of the languages has a task '{name}'.{suggestion(name, ids)} "
            f"They have: {', '.join(ids)}."
            for name in typed
            if name.lower() not in known
        ]
    named = {known[name.lower()] for name in typed if name.lower() in known}
    all_own = named.isdisjoint(task for offer in offers.values() for task in offer.own)
    whole_suite = not typed and (spec.is_of_pairs or not spec.own_files)
    return {
        language: Offer(
            {task: in_run for task, in_run in offer.own.items() if all_own or task in named},
            [it for it in offer.of_suite if whole_suite or (it in named and it not in offer.own)],
        )
        for language, offer in offers.items()
    }


def _with_phenomena_spelled_out(spec: StudySpec) -> list[str]:
    sets = blimp_tasks() if spec.is_of_pairs and spec.shared.suite else {}
    return [
        task
        for name in spec.shared.tasks
        for task in [each for each in sets if sets[each] == name.lower()] or [name]
    ]


def _of_suite(spec: StudySpec, language: Language) -> list[str]:
    if isinstance(spec.shared, PairsSpec):
        if language.code != "en" and not spec.own_files:
            raise InputError(f"BLiMP is in English. For {language.name}, give --pairs of your own.")
        return list(blimp_tasks()) if spec.shared.suite and language.code == "en" else []
    suite = find_suite(spec.shared.suite)
    if spec.own_files:
        return suite.offers().get(language.code, [])
    return choose_tasks(suite, language, None)


def own_tasks_in(spec: StudySpec, code: str) -> dict[str, str]:
    shared = spec.shared
    if not (paths := [Path(in_language(each, code)).expanduser() for each in spec.own_files]):
        return {}
    for path in paths:
        if not is_here(path):
            raise InputError(not_found(path))
    if isinstance(shared, PairsSpec):
        ids = [each.id for each in load_pairs(replace(shared, pairs=paths, tasks=(), suite=None))]
    else:
        _, tasks = load_tasks(code, task_dirs=paths, columns=shared, seed=shared.seed)
        ids = [task.id for task in tasks]
    # A task is named by its file, but case_de.tsv and case_fi.tsv are one task of the study.
    if any(LANGUAGE in Path(each).name for each in spec.own_files):
        return ids_without_code(ids, code)
    return {task: task for task in ids}


def ids_without_code(ids: list[str], code: str) -> dict[str, str]:
    common = {_without_code(task, code): task for task in ids}
    return common if len(common) == len(ids) else {task: task for task in ids}


def _without_code(task: str, code: str) -> str:
    return re.sub(rf"(^|[-_. ]){re.escape(code)}(?=$|[-_. ])", "", task).strip("-_. ") or "task"
