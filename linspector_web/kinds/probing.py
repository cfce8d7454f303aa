"""A probe, and the steps that lead up to it."""

from collections.abc import Sequence
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from linspector_web.kinds.base import Names, OnModel, OnOwnTasks, OnSuite, RunRequest, TaskChoice
from linspector_web.models import Content, Run, Upload
from probing.spec import Analysis, Pooling, Precision, Protocol
from probing_data.errors import InputError

MAX_SIDES = 10


class Prepare(OnSuite):
    """Download a language's tasks, so that a probe cannot fail for the lack of them."""

    kind: Literal["prepare"]

    def check(self) -> None:
        self.check_suite()


class Inspect(OnModel):
    """List a model's layers, and check its checkpoints."""

    kind: Literal["inspect"]


class Tasks(OnOwnTasks):
    """Read or build your own tasks, and describe them. The artifact is a zip of task folders."""

    kind: Literal["tasks"]

    def check(self) -> None:
        if not self.task_uploads:
            raise InputError("Give at least one upload in task_uploads.")


class Probe(OnModel, TaskChoice):
    """Probe a model. The uploads are deleted when the run ends."""

    lasting = True
    kind: Literal["probe"]
    layers: Names = Field([], description="Default: all but those inside another.")
    protocol: Protocol = "converged"
    analyses: Annotated[list[Analysis], Field(max_length=20)] = Field([])
    pooling: Pooling = "mean"
    precision: Precision = "auto"
    task_names: Names = Field(
        [], description="For the repeat command: your files, if the tasks were made from them."
    )

    def lane(self, uploads: Sequence[Upload]) -> str:
        contents = {upload.content for upload in uploads if upload.id in self.model.uploads}
        vectors = contents & {Content.VECTORS, Content.ZIPPED_VECTORS}
        quick = (vectors or self.model.example) and not self.analyses
        return "vectors" if quick else "models"


class Compare(RunRequest):
    """Compare each side with the first. Each list has one entry for all sides, or one for each."""

    lasting = True
    kind: Literal["compare"]
    runs: Annotated[list[UUID], Field(min_length=1, max_length=MAX_SIDES)]
    layers: Annotated[Names, Field(max_length=MAX_SIDES)] = Field(
        [], description="Empty: the best."
    )
    checkpoints: Annotated[Names, Field(max_length=MAX_SIDES)] = Field([])

    def run_ids(self) -> list[UUID]:
        return self.runs

    def title(self, uploads: Sequence[Upload]) -> str:
        names = dict(Run.objects.filter(pk__in=self.runs).values_list("id", "name"))
        title = " and ".join(names.get(run, "") for run in dict.fromkeys(self.runs))
        return title if len(names) > 1 else f"Within {title}"


Request = Prepare | Inspect | Tasks | Probe | Compare
