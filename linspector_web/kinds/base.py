"""What requests for runs are made of."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, model_validator

from linspector_web.models import Upload
from probing.hub_policy import allows_hub
from probing_data.catalogue import find_language
from probing_data.errors import InputError
from probing_data.selection import choose_tasks
from probing_data.suites import DEFAULT_SUITE, find_suite

Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Names = Annotated[list[Text], Field(max_length=1000)]
Uploads = Annotated[list[UUID], Field(max_length=200)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)  # no silent typing slips


class Model(Strict):
    """Exactly one of the three."""

    uploads: Uploads = Field([], description="One file, or the several files of one model.")
    hub: Text = Field("", description="A Hugging Face name.")
    example: bool = Field(False, description="The German vectors that ship with Linspector.")

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if bool(self.uploads) + bool(self.hub) + self.example != 1:
            raise ValueError("give exactly one of uploads, hub and example")
        return self


def working_title(files: Sequence[Upload]) -> str:
    """Until the job has found out which of the files is the model."""
    tops = {file.name.partition("/")[0] for file in files}
    return f"{len(files)} files" if len(tops) > 1 else "".join(tops)


class RunRequest(Strict):
    lasting: ClassVar[bool] = False

    def upload_ids(self) -> list[UUID]:
        return []

    def run_ids(self) -> list[UUID]:
        """The finished runs whose reports the job is given."""
        return []

    def check(self) -> None:
        """Refuse at once what needs no look at a file, while the uploads are still unused."""

    def can_use_sifted(self, choice: "TaskChoice") -> bool:
        """Whether a file that holds only the rows for `choice` is as good as the whole one."""
        return not self.lasting  # a step reads no more than a file's start

    def lane(self, uploads: Sequence[Upload]) -> str:
        """Lanes have slots of their own, so that long runs do not hold up short ones."""
        return "steps"

    def title(self, uploads: Sequence[Upload]) -> str:
        return ""


class OnSuite(RunRequest):
    language: Text
    suite: Text = DEFAULT_SUITE
    tasks: Names = Field([], description="Default: all.")

    def check_suite(self) -> None:
        choose_tasks(find_suite(self.suite), find_language(self.language), self.tasks)


class OnModel(RunRequest):
    model: Model
    member: Text | None = Field(None, description="The file to use, where there are several.")
    checkpoints: Uploads = []
    revisions: Annotated[Names, Field(max_length=200)] = Field([], description="Of a Hub model.")
    saved_checkpoints: Names | None = Field(
        None, description="Those among the model's own files, as `inspect` lists them, or `all`."
    )

    def upload_ids(self) -> list[UUID]:
        return [*self.model.uploads, *self.checkpoints, *super().upload_ids()]

    def check(self) -> None:
        super().check()
        if self.model.hub and not allows_hub(self.model.hub):
            raise InputError(
                f"This server does not fetch '{self.model.hub}' from the Hub. Upload the model's "
                "folder as a zip file instead, or ask the site's operator to allow the name."
            )
        if self.revisions and not self.model.hub:
            raise InputError("Revisions belong to a Hub model. Upload checkpoints instead.")

    def title(self, uploads: Sequence[Upload]) -> str:
        files = [upload for upload in uploads if upload.id in self.model.uploads]
        return working_title(files) or self.model.hub or "Example: German word vectors"


class OnOwnTasks(RunRequest):
    task_uploads: Uploads = Field([], description="Tables, split files, UniMorph or CoNLL-U.")
    contextual: bool = Field(False, description="Build in-sentence tasks from a treebank.")
    seed: Seed = 0

    def upload_ids(self) -> list[UUID]:
        return [*self.task_uploads, *super().upload_ids()]


class TaskChoice(OnSuite, OnOwnTasks):
    """Everything that decides which words a run needs."""

    def check(self) -> None:
        super().check()
        if not self.task_uploads:
            self.check_suite()

    def can_use_sifted(self, choice: "TaskChoice") -> bool:
        fewer = bool(self.tasks) and not self.task_uploads and set(self.tasks) <= set(choice.tasks)
        deciding = set(TaskChoice.model_fields) - ({"tasks"} if fewer else set())
        return self.model_dump(include=deciding) == choice.model_dump(include=deciding)
