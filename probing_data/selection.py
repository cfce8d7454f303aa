"""From what the user typed to the tasks of a run."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from probing_data.build import require_tasks
from probing_data.building.syntax_tasks import SYNTAX_TASKS
from probing_data.catalogue import Language, any_language, find_language, in_task_order, task_kind
from probing_data.errors import InputError, suggestion
from probing_data.options import names_in
from probing_data.own import read_own_tasks
from probing_data.progress import Progress, silent
from probing_data.remedies import Remedy
from probing_data.suites import DEFAULT_SUITE, SUITES, find_suite
from probing_data.suites.base import Suite
from probing_data.tables import Columns, Table
from probing_data.task import Task


def load_tasks(
    language: str,
    tasks: str | Iterable[str] | None = None,
    *,
    suite: str = DEFAULT_SUITE,
    task_dirs: Sequence[Path | Table] = (),
    columns: Columns | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Language, list[Task]]:
    """The language and its tasks, in chart order. No `tasks` means all of them.

    With `task_dirs`, the suite's tasks run only if named, and all own tasks unless some are.
    `columns` says how to read their tables; an unclear one raises `ColumnQuestion`.
    """
    source = find_suite(suite)
    if not task_dirs:
        found = find_language(language)
        return found, source.load(found, choose_tasks(source, found, tasks), progress)

    found = any_language(language)
    progress("Reading your tasks", 0)
    built = read_own_tasks(task_dirs, columns=columns, seed=seed)
    own = {task.id: task for task in require_tasks(built)}
    own_ids, suite_ids = spellings(own), spellings(source.offers().get(found.code, ()))
    names = names_in(tasks)
    others = [name for name in names if name.lower() not in own_ids]
    for name in others:
        if name.lower() in suite_ids:
            continue
        if why := built.skipped.get(name.lower()):
            raise InputError(f"The task '{name}' could not be built: {why}.")
        if name.lower() in SYNTAX_TASKS:
            raise InputError(
                f"The task '{name}' is on a treebank's sentences. {Remedy.BUILD_IN_SENTENCES}."
            )
        raise InputError(
            f"There is no task '{name}' among yours or in the {source.id} suite for {found.name}."
            f"{suggestion(name, [*own, *suite_ids.values()])} Yours are: {', '.join(own)}."
        )
    named = [own_ids[name.lower()] for name in names if name not in others]
    chosen = {task: own[task] for task in named or own}
    if others:
        loaded = source.load(found, choose_tasks(source, found, others), progress)
        chosen |= {task.id: task for task in loaded}
    return found, [chosen[task] for task in in_task_order(chosen)]


def spellings(tasks: Collection[str]) -> dict[str, str]:
    """The ids of tasks, by their id and their name in lower case."""
    by_name = {task_kind(task).name.lower(): task for task in tasks}
    return by_name | {task.lower(): task for task in tasks}


def choose_tasks(suite: Suite, language: Language, typed: str | Iterable[str] | None) -> list[str]:
    """The ids of the suite's tasks that `typed` names, by id or by name, in any letter case."""
    offered = suite.offers().get(language.code)
    if not offered:
        others = [other.id for other in SUITES.values() if language.code in other.offers()]
        remedy = f"Choose the {' or '.join(others)} suite" if others else "Bring your own tasks"
        raise InputError(f"The {suite.id} suite has no tasks for {language.name}. {remedy}.")
    ids = spellings(offered)
    wanted = names_in(typed)
    for name in wanted:
        if name.lower() not in ids:
            raise InputError(
                f"The {suite.id} suite has no task '{name}' for {language.name}."
                f"{suggestion(name, offered)} It has: {', '.join(offered)}."
            )
    return in_task_order({ids[name.lower()] for name in wanted} or offered)
