"""A running job's progress, kept in Celery's result rows. It may expire; the run does not."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from linspector_web.celery import app

if TYPE_CHECKING:
    from linspector_web.models import Run


@dataclass
class RunProgress:
    step: str = "Starting"
    done: float = 0.0
    partial: list[dict[str, Any]] = field(default_factory=list)  # such as the scores so far


def store_progress(run: "Run", progress: RunProgress) -> None:
    app.backend.store_result(str(run.id), asdict(progress), "PROGRESS")


def load_progress(run: "Run") -> RunProgress:
    row = app.backend.get_task_meta(str(run.id))
    return RunProgress(**row["result"]) if row["status"] == "PROGRESS" else RunProgress()


def forget_progress(run: "Run") -> None:
    app.backend.forget(str(run.id))
