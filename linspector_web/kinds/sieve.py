"""Asking which rows of a large text file of vectors are worth sending."""

from typing import Literal
from uuid import UUID

from pydantic import Field

from linspector_web.kinds.base import TaskChoice


class Sieve(TaskChoice):
    """The report's `sieve` is a filter for these tasks, or null if the whole file must be sent."""

    kind: Literal["sieve"]
    sample: UUID = Field(description="An upload of the file's first mebibyte, packed with gzip.")

    def upload_ids(self) -> list[UUID]:
        return [self.sample, *super().upload_ids()]
