from dataclasses import dataclass
from uuid import UUID

from linspector_web.runs.requests import RunRequest
from linspector_web.runs.study.cells import Cell
from probing.studies.schema import Skipped


@dataclass(frozen=True, kw_only=True)
class GatherRequest(RunRequest):
    """The result of a study, as its parts stand."""

    internal = True
    cells: tuple[Cell, ...]
    skipped: tuple[Skipped, ...]
    transfers: tuple[UUID, ...]  # those that are done
    transfer_errors: dict[str, str]

    def report_ids(self) -> list[UUID]:
        return [*(cell.run for cell in self.cells if cell.is_done), *self.transfers]


REQUEST = GatherRequest
