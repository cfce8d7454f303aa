from dataclasses import dataclass

from linspector_web.runs.requests import ForUnits, OnOwnTasks
from probing_data.errors import InputError


@dataclass(frozen=True, kw_only=True)
class TasksRequest(OnOwnTasks):
    """Read or build your own tasks, and describe them. The artifact is a zip of task folders."""

    use: ForUnits = None

    def check(self) -> None:
        if not self.task_uploads:
            raise InputError("Give at least one upload in task_uploads.")


REQUEST = TasksRequest
