"""The languages and the kinds of task that we know by name, read from the files beside this one."""

import csv
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from probing_data.catalogue.drop_ins import about, language_folders, subfolders
from probing_data.errors import InputError, suggestion
from probing_data.remedies import Remedy

FOLDER = Path(__file__).parent
MAX_LANGUAGE_CHARACTERS = 60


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


def read_catalogue(name: str) -> list[dict[str, str]]:
    with (FOLDER / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def _listed_languages() -> tuple[Language, ...]:
    return tuple(Language(**row) for row in read_catalogue("languages"))


def languages() -> tuple[Language, ...]:
    """Ours and the operator's, by name."""
    added = {language.code: language for language in map(language_of, language_folders())}
    return tuple(sorted({*_listed_languages(), *added.values()}, key=lambda each: each.name))


def language_of(folder: Path) -> Language:
    """The language of a drop-in folder, which is named by its code or its English name."""
    listed = _named(folder.name, _listed_languages())
    return listed or Language(folder.name.lower(), about(folder).get("name", folder.name))


def _named(typed: str, among: Iterable[Language]) -> Language | None:
    wanted = typed.strip().lower()
    return next((each for each in among if wanted in (each.code, each.name.lower())), None)


def any_language(typed: str) -> Language:
    """A language that we know, also with a region as in tr-TR, or else the one that was typed."""
    name = " ".join(typed.split())
    if not name or len(name) > MAX_LANGUAGE_CHARACTERS:
        raise InputError(
            f"Give the language's code or name, in 1 to {MAX_LANGUAGE_CHARACTERS} characters.",
            option="language",
        )
    code = re.sub(r"[-_][A-Za-z]{2}$", "", name)
    return _named(name, languages()) or _named(code, languages()) or Language(name.lower(), name)


def find_language(typed: str) -> Language:
    """The language with this code or English name, in any letter case."""
    if language := _named(typed, languages()):
        return language
    names = (language.name for language in languages())
    raise InputError(
        f"Unknown language '{typed}'.{suggestion(typed, names)} Give a code such as 'de' or an "
        f"English name such as 'German'; {Remedy.LIST_TASKS}.",
        option="language",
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
    if kind := task_kinds().get(task):
        return kind
    folders = (each for language in language_folders() for each in subfolders(language))
    entry = next(filter(None, (about(each) for each in folders if each.name == task)), {})
    return TaskKind(task, entry.get("name", task), entry.get("question", ""))


def in_task_order(tasks: Iterable[str]) -> list[str]:
    """One order everywhere, so that any two charts have the same axes."""
    rank = {task: position for position, task in enumerate(task_kinds())}
    return sorted(tasks, key=lambda task: (rank.get(task, len(rank)), task))
