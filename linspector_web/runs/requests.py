"""What requests for runs are made of.

They are plain dataclasses, since every job imports them. `catalogue.py` makes the API's schemas.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Literal
from uuid import UUID

from linspector_web.jobs.job import MODELS, Files
from probing.hub_policy import allows_hub, hub_name
from probing.units.counts import MAX_LEVELS, Thresholds
from probing_data.catalogue import any_language, find_language
from probing_data.errors import InputError
from probing_data.selection import choose_tasks
from probing_data.suites import DEFAULT_SUITE, find_suite
from probing_data.tables import Columns


class About:
    """In `Annotated`: a field's description in the API, and its limits, as pydantic names them."""

    def __init__(self, description: str | None = None, **limits: float) -> None:
        self.keywords: dict[str, Any] = {"description": description, **limits}


Names = tuple[str, ...]
Uploads = tuple[UUID, ...]
Member = Annotated[str | None, About("The file to use, where there are several.")]
ForUnits = Annotated[Literal["units"] | None, About("Refuse what `units` could not explain.")]
Correlation = Annotated[float, About(ge=-1, le=1)]


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    lasting: ClassVar[bool] = False  # it has a page, and uses up its uploads
    artifact: ClassVar[str] = ""  # the name of its file, where the report gives none
    waits: ClassVar[bool] = False  # for other runs, so no worker takes it yet
    internal: ClassVar[bool] = False  # only the site itself starts it

    def upload_ids(self) -> list[UUID]:
        return []

    def run_ids(self) -> list[UUID]:
        """The finished runs whose reports the job is given."""
        return []

    def report_ids(self) -> list[UUID]:
        """The runs whose reports the job reads one by one, since there may be hundreds."""
        return []

    def check(self) -> None:
        """Refuse at once what needs no look at a file, while the uploads are still unused."""

    def can_use_sifted(self, choice: "TaskChoice") -> bool:
        """Whether a file that holds only the rows for `choice` is as good as the whole one."""
        return not self.lasting  # a step reads no more than a file's start

    def queue(self, files: Files) -> str:
        """Each queue has slots of its own, so that long runs do not hold up short ones."""
        return "steps"

    def title(self, files: Files, run_names: Mapping[UUID, str]) -> str:
        return ""


@dataclass(frozen=True, kw_only=True)
class OnSuite(RunRequest):
    language: str
    suite: str = DEFAULT_SUITE
    tasks: Annotated[Names, About("Default: all.")] = ()

    def check_suite(self) -> None:
        choose_tasks(find_suite(self.suite), find_language(self.language), self.tasks)


@dataclass(frozen=True, kw_only=True)
class Model:
    """Exactly one of the three."""

    uploads: Annotated[Uploads, About("One file, or the several files of one model.")] = ()
    hub: Annotated[str, About("A Hugging Face name, or the address of its page.")] = ""
    example: Annotated[bool, About("The German vectors that ship with Linspector.")] = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "hub", hub_name(self.hub))


@dataclass(frozen=True, kw_only=True)
class OnModel(RunRequest):
    model: Model
    member: Member = None
    checkpoints: Uploads = ()
    revisions: Annotated[Names, About("Of a Hub model.", max_length=200)] = ()
    saved_checkpoints: Annotated[
        Names | None, About("Those among the model's own files, as `inspect` lists them, or `all`.")
    ] = None

    def upload_ids(self) -> list[UUID]:
        return [*self.model.uploads, *self.checkpoints, *super().upload_ids()]

    def check(self) -> None:
        super().check()
        self.check_model()

    def check_model(self) -> None:
        if bool(self.model.uploads) + bool(self.model.hub) + self.model.example != 1:
            raise InputError("model: give exactly one of uploads, hub and example.")
        if self.model.hub and not allows_hub(self.model.hub):
            raise InputError(
                f"This server does not fetch '{self.model.hub}' from the Hub. Upload the model's "
                "folder as a zip file instead, or ask the site's operator to allow the name.",
                option="model",
            )
        if self.revisions and not self.model.hub:
            raise InputError("Revisions belong to a Hub model. Upload checkpoints instead.")

    def title(self, files: Files, run_names: Mapping[UUID, str]) -> str:
        """For uploads, until the job has found out which of them is the model."""
        own = [file for upload, file in files.items() if upload in self.model.uploads]
        tops = {file.name.partition("/")[0] for file in own}
        if len(tops) > 1:
            return f"{len(own)} files"
        return "".join(tops) or self.model.hub or "Example: German word vectors"


@dataclass(frozen=True, kw_only=True)
class OnOwnTasks(RunRequest, Columns):
    task_uploads: Annotated[Uploads, About("Tables, split files, UniMorph or CoNLL-U.")] = ()
    contextual: Annotated[bool, About("Build in-sentence tasks from a treebank.")] = False
    keep_splits: Annotated[
        bool | None, About("Keep a treebank's own splits. Default: for in-sentence tasks.")
    ] = None
    task_names: Annotated[
        Names, About("The files and folders that you would give the command for these tasks.")
    ] = ()
    seed: int = 0

    def upload_ids(self) -> list[UUID]:
        return [*self.task_uploads, *super().upload_ids()]


@dataclass(frozen=True, kw_only=True)
class TaskChoice(OnSuite, OnOwnTasks):
    """Everything that decides which words a run needs."""

    def check(self) -> None:
        super().check()
        if self.task_uploads:
            any_language(self.language)
        else:
            self.check_suite()

    def can_use_sifted(self, choice: "TaskChoice") -> bool:
        fewer = bool(self.tasks) and not self.task_uploads and set(self.tasks) <= set(choice.tasks)
        may_differ = {"task_names", "tasks"} if fewer else {"task_names"}
        deciding = {each.name for each in fields(TaskChoice)} - may_differ
        return all(getattr(self, name) == getattr(choice, name) for name in deciding)


@dataclass(frozen=True, kw_only=True)
class OnCorpus(RunRequest, Columns):
    corpus: Annotated[UUID | None, About("An upload of labelled sentences.")] = None
    test: Annotated[UUID | None, About("An upload of test rows.")] = None

    def upload_ids(self) -> list[UUID]:
        return [*filter(None, (self.corpus, self.test)), *super().upload_ids()]


@dataclass(frozen=True, kw_only=True)
class OnUnits(OnCorpus):
    """A run that ends in an explanation of units."""

    lasting = True
    seed: int = 0
    apart: Annotated[Correlation, About("A bridge's ends have an r below this.")] = Thresholds.apart
    linked: Annotated[Correlation, About("Its links have an r above this.")] = Thresholds.linked
    levels: Annotated[tuple[Correlation, ...], About(max_length=MAX_LEVELS)] = Thresholds.levels

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.apart, self.linked, self.levels)

    def queue(self, files: Files) -> str:
        return MODELS
