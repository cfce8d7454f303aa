from dataclasses import dataclass
from uuid import UUID

from linspector_web.runs.study import StudyRequest


@dataclass(frozen=True, kw_only=True)
class StudyPlanRequest(StudyRequest):
    """Check a study, and say what would run and what is skipped. Its uploads stay."""

    lasting = waits = False

    def report_ids(self) -> list[UUID]:
        return self.run_ids()


REQUEST = StudyPlanRequest
