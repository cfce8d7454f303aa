"""From what the user typed to the tasks of a run."""

from collections.abc import Iterable

from probing_data.catalogue import Language, find_language, in_task_order, task_kind
from probing_data.errors import InputError, suggestion
from probing_data.progress import Progress, silent
from probing_data.suites import DEFAULT_SUITE, SUITES, find_suite
from probing_data.suites.base import Suite
from probing_data.task import Task


def load_tasks(
    language: str,
    tasks: str | Iterable[str] | None = None,
    *,
    suite: str = DEFAULT_SUITE,
    progress: Progress = silent,
) -> tuple[Language, list[Task]]:
    """The language and its tasks, in chart order. No `tasks` means all of them."""
    found, source = find_language(language), find_suite(suite)
    return found, source.load(found, choose_tasks(source, found, tasks), progress)


def names_in(typed: str | Iterable[str] | None) -> list[str]:
    """The distinct names of a list, or of text with commas between them."""
    parts = typed.split(",") if isinstance(typed, str) else typed or ()
    return list(dict.fromkeys(name for part in parts if (name := part.strip())))


def choose_tasks(suite: Suite, language: Language, typed: str | Iterable[str] | None) -> list[str]:
    """The ids of the suite's tasks that `typed` names, by id or by name, in any letter case."""
    offered = suite.offers().get(language.code)
    if not offered:
        others = [other.id for other in SUITES.values() if language.code in other.offers()]
        remedy = f"Choose the {' or '.join(others)} suite" if others else "Bring your own tasks"
        raise InputError(f"The {suite.id} suite has no tasks for {language.name}. {remedy}.")
    ids = {spelling.lower(): task for task in offered for spelling in (task_kind(task).name, task)}
    wanted = names_in(typed)
    for name in wanted:
        if name.lower() not in ids:
            raise InputError(
                f"The {suite.id} suite has no task '{name}' for {language.name}."
                f"{suggestion(name, offered)} It has: {', '.join(offered)}."
            )
    return in_task_order({ids[name.lower()] for name in wanted} or offered)
