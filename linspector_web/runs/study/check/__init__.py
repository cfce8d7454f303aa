from dataclasses import dataclass, field
from uuid import UUID

from linspector_web.jobs.job import Json
from linspector_web.runs.requests import RunRequest, TaskChoice
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.cells import Cell, Place
from linspector_web.runs.study.inputs import Addition
from probing.studies.schema import Skipped

OwnTasks = dict[str, dict[str, str]]  # by language, and by each task's id in the study, a run's


@dataclass(frozen=True, kw_only=True)
class CheckRequest(RunRequest):
    """Plan a study, or what is missing in it. Only what was sent just now is at hand."""

    internal = True
    study: StudyRequest
    addition: Addition | None = None
    cells: tuple[Cell, ...] = ()
    transferred: tuple[str, ...] = ()  # the models whose transfer is done or on its way
    own_tasks: OwnTasks = field(default_factory=dict)

    @property
    def new(self) -> Addition:
        return self.addition or self.study

    def check(self) -> None:
        self.new.check()

    def upload_ids(self) -> list[UUID]:
        return self.new.upload_ids()

    def run_ids(self) -> list[UUID]:
        return self.new.run_ids()

    def report_ids(self) -> list[UUID]:
        done = [cell.run for cell in self.cells if cell.is_done]
        return [*done, *self.run_ids()] if self.new.runs else []

    def can_use_sifted(self, choice: TaskChoice) -> bool:
        return True


@dataclass(frozen=True)
class NewCell:
    place: Place
    parameters: Json


@dataclass(frozen=True)
class Copy:
    place: Place
    run: str


@dataclass(frozen=True, kw_only=True)
class Checked:
    study: Json  # its request with all additions, and with a name for each model
    kind: str  # of its cells
    own_tasks: OwnTasks
    lines: list[str]
    skipped: tuple[Skipped, ...]
    cells: list[NewCell]
    copies: list[Copy]
    transfers: dict[str, Json]  # by model


REQUEST = CheckRequest
