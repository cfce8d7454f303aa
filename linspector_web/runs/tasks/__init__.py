from dataclasses import dataclass

from linspector_web.runs.requests import OnOwnTasks
from probing_data.errors import InputError


@dataclass(frozen=True, kw_only=True)
class TasksRequest(OnOwnTasks):
    """Read or build your own tasks, and describe them. The artifact is a zip of task folders."""

    def check(self) -> None:
        if not self.task_uploads:
            raise InputError("Give at least one upload in task_uploads.")


REQUEST = TasksRequest
