from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from linspector_web.runs.requests import About, TaskChoice


@dataclass(frozen=True, kw_only=True)
class SieveRequest(TaskChoice):
    """The report's `sieve` is a filter for these tasks, or null if the whole file must be sent."""

    sample: Annotated[UUID, About("An upload of the file's first mebibyte, packed with gzip.")]

    def upload_ids(self) -> list[UUID]:
        return [self.sample, *super().upload_ids()]


REQUEST = SieveRequest
