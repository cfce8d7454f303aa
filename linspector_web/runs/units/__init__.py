from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from linspector_web.runs.requests import About, Names, OnModel, OnUnits, Uploads
from probing.spec import Pooling
from probing_data.catalogue import any_language, find_language
from probing_data.errors import InputError
from probing_data.selection import choose_tasks
from probing_data.suites import DEFAULT_SUITE, find_suite


@dataclass(frozen=True, kw_only=True)
class UnitsRequest(OnModel, OnUnits):
    """Explain a classifier's kernels on a corpus, or any model's layers on a probing task."""

    language: str | None = None
    suite: str = DEFAULT_SUITE
    task: str | None = None
    own_task: Annotated[Uploads, About("A table, or three split files, in place of a task.")] = ()
    layers: Annotated[Names, About("With a task. Default: all but those inside another.")] = ()
    pooling: Pooling = "mean"

    def upload_ids(self) -> list[UUID]:
        return [*self.own_task, *super().upload_ids()]

    def check(self) -> None:
        super().check()
        if self.checkpoints or self.revisions or self.saved_checkpoints:
            raise InputError("Units are explained for one state of a model. Give no checkpoints.")
        on_task = bool(self.language or self.task or self.own_task or self.layers)
        complete = self.language and (self.task or self.own_task) and not self.test
        if bool(self.corpus) == on_task or (on_task and not complete):
            raise InputError("Give either a corpus, or a language and a task.")
        if self.language and self.own_task:
            any_language(self.language)
        elif self.language:
            choose_tasks(find_suite(self.suite), find_language(self.language), self.task)


REQUEST = UnitsRequest
