"""The Celery tasks.

The database is the queue. A message only wakes the workers, and one with a free slot claims the
oldest run. So a message that comes twice does nothing, a lost one is made up for by the next
sweep, and none stays unacknowledged while a long run goes on.
"""

import logging
from collections import Counter
from typing import Any

from celery import signals
from django.conf import settings

from linspector_web.celery import BROKER_ERRORS, app
from linspector_web.models import Run, Worker
from linspector_web.worker import attempt, housekeeping

logger = logging.getLogger(__name__)
_busy = Counter[str]()  # green threads switch only at I/O, so this needs no lock


@app.task
def work(queue: str) -> None:
    """Do the queue's queued runs, for as long as this worker has a slot for them."""
    while not attempt.stopping.is_set() and Run.objects.waiting(queue).exists():
        if _busy[queue] >= settings.SLOTS[queue]:
            return
        _busy[queue] += 1
        try:
            if run := Run.objects.claim(queue):
                attempt.perform(run)
        finally:
            _busy[queue] -= 1


@app.task
def sweep() -> None:
    Worker.report_alive()
    housekeeping.tidy()
    for queue in settings.SLOTS:
        if _busy[queue] < settings.SLOTS[queue] and Run.objects.waiting(queue).exists():
            wake(queue)


def wake(queue: str) -> None:
    try:
        work.delay(queue)
    except BROKER_ERRORS as error:
        logger.warning("The broker is out of reach (%s); queued runs wait for it.", error)


@signals.worker_ready.connect
def _start(**_: Any) -> None:
    sweep.delay()


@signals.worker_shutting_down.connect
def _stop(**_: Any) -> None:
    attempt.stopping.set()
