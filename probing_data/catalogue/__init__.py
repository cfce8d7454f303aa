"""The languages and the kinds of task that we know by name, read from the files beside this one."""

import csv
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from probing_data.errors import InputError, suggestion

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Language:
    code: str
    name: str


@dataclass(frozen=True)
class TaskKind:
    id: str
    name: str
    question: str = ""
    examples: tuple[str, ...] = ()


def read_table(name: str) -> list[dict[str, str]]:
    with (FOLDER / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def languages() -> tuple[Language, ...]:
    return tuple(Language(**row) for row in read_table("languages"))


def find_language(typed: str) -> Language:
    """The language with this code or English name, in any letter case."""
    wanted = typed.strip().lower()
    for language in languages():
        if wanted in (language.code, language.name.lower()):
            return language
    names = (language.name for language in languages())
    raise InputError(
        f"Unknown language '{typed}'.{suggestion(wanted, names)} Give a code such as 'de' or an "
        "English name such as 'German'; `linspector tasks list` shows them all."
    )


@cache
def task_kinds() -> dict[str, TaskKind]:
    entries = tomllib.loads((FOLDER / "tasks.toml").read_text(encoding="utf-8"))
    return {
        task: TaskKind(task, entry["name"], entry["question"], tuple(entry["examples"]))
        for task, entry in entries.items()
    }


def task_kind(task: str) -> TaskKind:
    """The description of a task; one that we do not know goes by its id."""
    return task_kinds().get(task) or TaskKind(task, task)


def in_task_order(tasks: Iterable[str]) -> list[str]:
    """One order everywhere, so that any two charts have the same axes."""
    rank = {task: position for position, task in enumerate(task_kinds())}
    return sorted(tasks, key=lambda task: (rank.get(task, len(rank)), task))
