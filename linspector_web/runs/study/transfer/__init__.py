from dataclasses import dataclass
from uuid import UUID

from linspector_web.jobs.job import MODELS, Files
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.requests import RunRequest
from linspector_web.runs.study.cells import Place


@dataclass(frozen=True, kw_only=True)
class TransferRequest(RunRequest):
    """One model's transfer. It waits for the model's cells, and holds their uploads meanwhile."""

    lasting = waits = internal = True
    places: tuple[Place, ...]
    cells: tuple[ProbeRequest, ...]
    failed: tuple[str, ...] = ()  # the languages to leave out

    def upload_ids(self) -> list[UUID]:
        return list(dict.fromkeys(upload for cell in self.cells for upload in cell.upload_ids()))

    def queue(self, files: Files) -> str:
        queues = {cell.queue(files) for cell in self.cells}
        return queues.pop() if len(queues) == 1 else MODELS


REQUEST = TransferRequest
