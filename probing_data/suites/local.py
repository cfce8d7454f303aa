"""The tasks that this installation's operator dropped in. They are read afresh each time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from probing_data.catalogue import Language, in_task_order, language_of
from probing_data.catalogue.drop_ins import about, language_folders, subfolders
from probing_data.errors import InputError
from probing_data.own import read_own_tasks
from probing_data.progress import Progress
from probing_data.suites.base import Suite
from probing_data.task import Task


class LocalSuite(Suite):
    def offers(self) -> dict[str, list[str]]:
        return {code: in_task_order(tasks) for code, tasks in _folders().items()}

    def load(self, language: Language, tasks: Sequence[str], progress: Progress) -> list[Task]:
        folders = _folders()[language.code]
        return [self._read(folders[task]) for task in tasks]

    def credit_for(self, language: str) -> str:
        folders = _folders().get(language, {}).values()
        places = [place for folder in folders for place in (folder.parent, folder)]
        credits = filter(None, (about(place).get("credit") for place in places))
        return " ".join(dict.fromkeys(credits)) or self.credit

    def _read(self, folder: Path) -> Task:
        tasks = read_own_tasks([folder]).tasks
        if len(tasks) != 1:
            raise InputError(
                f"The local task {folder.name} must be one task, but its folder holds "
                f"{len(tasks)}. Ask the operator to correct it."
            )
        return replace(tasks[0], id=folder.name, suite=self.id)


def _folders() -> dict[str, dict[str, Path]]:
    found: dict[str, dict[str, Path]] = {}
    for language in language_folders():
        for task in subfolders(language):
            found.setdefault(language_of(language).code, {})[task.name] = task
    return found
