"""How the parts of a study stand."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from linspector_web.jobs.job import Json
from linspector_web.models import Run, Status
from linspector_web.runs.study.public import CANCELLED

CHECK, GATHER, TRANSFER = "study.check", "study.gather", "study.transfer"


def locked(study: UUID | None) -> Run | None:
    """Until the transaction ends. None if it was deleted."""
    rows = Run.objects.select_for_update(no_key=True).defer("report")
    return rows.filter(pk=study).first() if study else None


@dataclass(frozen=True)
class Parts:
    cells: list[Run]  # by their numbers
    transfers: list[Run]
    check: Run | None  # the latest
    gathering: Run | None

    @classmethod
    def of(cls, study: Run) -> Self:
        parts = list(study.parts.defer("report", "parameters").order_by("created"))
        latest = {part.kind: part for part in parts}
        cells = sorted((it for it in parts if it.is_cell), key=lambda it: it.plan["number"])
        transfers = [part for part in parts if part.kind == TRANSFER]
        return cls(cells, transfers, latest.get(CHECK), latest.get(GATHER))

    @property
    def are_busy(self) -> bool:
        return any(part.is_open for part in (*self.cells, *self.transfers))

    def for_a_job(self) -> list[Json]:
        """As `Cell`s."""
        return [
            it.plan
            | {"run": str(it.id), "is_done": it.status == Status.DONE, "error": error_of(it)}
            for it in self.cells
        ]


def error_of(part: Run) -> str | None:
    return CANCELLED if part.status == Status.CANCELLED else part.error or None
