"""The Celery tasks. See dispatch.py for how they are sent, and consumer.py for who gets them."""

from contextlib import suppress
from functools import partial
from typing import Any

from linspector_web.celery import BROKER_ERRORS, RUN, SWEEP, app
from linspector_web.models import Queue, Run, Worker
from linspector_web.worker import attempt, dispatch, housekeeping, slots
from linspector_web.worker.studies.advancing import advance_all


@app.task(name=RUN, bind=True)
def run_next(task: Any, queue: str) -> str:
    """Do the run whose turn it is. The answer is for Flower."""
    with slots.Slot(queue, task.request.id) as slot:
        run = (
            None if attempt.stopping.is_set() else attempt.insist(partial(Run.objects.claim, queue))
        )
        if not run:
            return "no run"
        if app.conf.worker_send_task_events:
            with suppress(*BROKER_ERRORS):
                task.send_event("task-started", retry=False, args=f"{queue}: {run.kind} {run.id}")
        return type(attempt.perform(run, slot)).__name__.lower()


@app.task(name=SWEEP, send_events=False)
def sweep() -> None:
    Worker.report_alive()
    Queue.report_served(slots.taken_from)
    housekeeping.tidy()
    advance_all()
    dispatch.send_missing_tasks()
