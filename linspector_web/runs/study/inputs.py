"""What a study is given, at its start or later."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from linspector_web.runs.requests import About, Member, Model, Names, RunRequest, Uploads
from probing.studies.paths import in_language
from probing_data.catalogue import any_language
from probing_data.errors import InputError


@dataclass(frozen=True, kw_only=True)
class InLanguage:
    language: str
    uploads: Annotated[Uploads, About(min_length=1)]

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", any_language(self.language).code)


@dataclass(frozen=True, kw_only=True)
class TasksInLanguage(InLanguage):
    names: Annotated[Names, About("As `task_names`.")] = ()


@dataclass(frozen=True, kw_only=True)
class StudyModel(Model):
    """Exactly one of uploads, hub, example and by_language. `{language}` in hub is the code."""

    name: Annotated[str, About("Default: that of its file, or its Hub name.")] = ""
    by_language: Annotated[tuple[InLanguage, ...], About("A family of files.")] = ()
    member: Member = None

    def upload_ids(self) -> list[UUID]:
        return [*self.uploads, *(upload for each in self.by_language for upload in each.uploads)]

    def in_language(self, code: str) -> Model:
        """An empty one, if a family has no file for it."""
        own = [each.uploads for each in self.by_language if each.language == code]
        hub = in_language(self.hub, code)
        return Model(uploads=own[0] if own else self.uploads, hub=hub, example=self.example)


@dataclass(frozen=True, kw_only=True)
class GatheredRun:
    run: UUID
    name: Annotated[str, About("Its model's. Default: the run's. One name is one model.")] = ""


@dataclass(frozen=True, kw_only=True)
class Addition(RunRequest):
    """More for a study. What has failed or was cancelled runs again, so it may be empty."""

    models: tuple[StudyModel, ...] = ()
    languages: Annotated[Names, About("Codes or English names, or all.")] = ()
    runs: Annotated[tuple[GatheredRun, ...], About("Finished runs, which are copied.")] = ()
    task_uploads: Annotated[Uploads, About("Own tasks, the same for every language.")] = ()
    tasks_by_language: tuple[TasksInLanguage, ...] = ()

    @property
    def has_own_tasks(self) -> bool:
        return bool(self.task_uploads or self.tasks_by_language)

    def upload_ids(self) -> list[UUID]:
        of_models = (upload for model in self.models for upload in model.upload_ids())
        of_tasks = (upload for each in self.tasks_by_language for upload in each.uploads)
        return list(dict.fromkeys([*of_models, *self.task_uploads, *of_tasks]))

    def run_ids(self) -> list[UUID]:
        return [each.run for each in self.runs]

    def check(self) -> None:
        for model in self.models:
            if sum(map(bool, (model.uploads, model.hub, model.example, model.by_language))) != 1:
                raise InputError(
                    "Give each model exactly one of uploads, hub, example and by_language.",
                    option="models",
                )
            _check_once(model.by_language, "models")
        _check_once(self.tasks_by_language, "tasks_by_language")
        if self.task_uploads and self.tasks_by_language:
            raise InputError("Give either task_uploads or tasks_by_language.")


def _check_once(entries: Sequence[InLanguage], field: str) -> None:
    codes = [each.language for each in entries]
    if twice := {code for code in codes if codes.count(code) > 1}:
        raise InputError(
            f"There are two entries for {any_language(min(twice)).name}. Give one, with all files.",
            option=field,
        )
