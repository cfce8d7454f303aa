from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from linspector_web.jobs.job import Files
from linspector_web.runs.requests import About, Names, RunRequest

MAX_SIDES = 10


@dataclass(frozen=True, kw_only=True)
class CompareRequest(RunRequest):
    """Compare each side with the first. Each list has one entry for all sides, or one for each."""

    lasting = True
    runs: Annotated[tuple[UUID, ...], About(min_length=1, max_length=MAX_SIDES)]
    layers: Annotated[Names, About("Empty: the best.", max_length=MAX_SIDES)] = ()
    checkpoints: Annotated[Names, About(max_length=MAX_SIDES)] = ()

    def run_ids(self) -> list[UUID]:
        return list(self.runs)

    def title(self, files: Files, run_names: Mapping[UUID, str]) -> str:
        title = " and ".join(run_names.get(run, "") for run in dict.fromkeys(self.runs))
        return title if len(run_names) > 1 else f"Within {title}"


REQUEST = CompareRequest
