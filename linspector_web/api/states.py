"""How a run stands, as the API tells it."""

from dataclasses import asdict
from typing import Any

from linspector_web.api.answers import Question, RunState, RunSummary
from linspector_web.models import Queue, Run, Status
from linspector_web.security.sharing import VisibleRun
from linspector_web.worker.progress import load_progress


def state_of(visible: VisibleRun) -> RunState:
    run = visible.run
    now: dict[str, Any] = {"done": float(run.status == Status.DONE)}
    if run.is_study and run.is_open:
        now = _of_study(run)
    elif run.status == Status.RUNNING:
        progress = load_progress(run)
        now = asdict(progress) | {"partial": visible.partial(progress.partial)}
    elif run.status == Status.QUEUED:
        now = {"place_in_line": run.place_in_line(), "worker_alive": Queue.is_served(run.queue)}
    return RunState(
        **RunSummary.from_orm(run).model_dump(),
        url=run.get_absolute_url() if run.lasting else None,
        owned=visible.owned,
        error=visible.error,
        question=Question(**visible.question) if visible.question else None,
        revision=run.revision,
        **now,
    )


def _of_study(study: Run) -> dict[str, Any]:
    parts = list(study.parts.values_list("lasting", "ended", "queue"))
    ended = [bool(ended) for lasting, ended, _ in parts if lasting]
    step = f"{sum(ended):,} of {len(ended):,} runs have ended" if ended else "Checking the study"
    return {
        "step": step,
        "done": round(0.99 * sum(ended) / max(len(ended), 1), 3),
        "worker_alive": all(map(Queue.is_served, {queue for _, end, queue in parts if not end})),
    }
