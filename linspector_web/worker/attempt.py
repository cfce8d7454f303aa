"""One attempt at a claimed run: start its job, pass on its progress, and record how it ended."""

import logging
import shutil
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from linspector_web.jobs.job import FinishedRun, Order
from linspector_web.models import Run, files_of
from linspector_web.runs.catalogue import job_of
from linspector_web.worker import child
from linspector_web.worker.progress import RunProgress, forget_progress, store_progress
from probing_data.errors import InputError

logger = logging.getLogger(__name__)
stopping = threading.Event()
REPORT_SECONDS = 0.4


def perform(run: Run) -> None:
    logger.info("Run %s (%s) started, attempt %d.", run.id, run.kind, run.attempts)
    started = time.monotonic()
    try:
        outcome = _attempt(run)
        _insist(lambda: _record(run, outcome))
    finally:
        shutil.rmtree(run.scratch, ignore_errors=True)
    seconds = time.monotonic() - started
    logger.info("Run %s: %s after %.1f s.", run.id, type(outcome).__name__.lower(), seconds)


def _attempt(run: Run) -> child.Outcome:
    try:
        request = run.request
    except InputError as error:  # an earlier version took it
        return child.Refused(str(error))
    sources = {each.id: FinishedRun(each.name, each.report or {}) for each in run.sources.all()}
    order = Order(job_of(run.kind), request, run.scratch, files_of(run.uploads.all()), sources)
    return child.supervise(order, _Watch(run), settings.JOB_SECONDS)


class _Watch:
    """Told of the job's progress several times a second; answers whether it should go on."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.reported = time.monotonic()
        self.stored: object = None

    def __call__(self, progress: RunProgress) -> bool:
        if stopping.is_set():
            return False
        if time.monotonic() - self.reported < REPORT_SECONDS:
            return True
        self.reported = time.monotonic()
        try:
            if (state := (progress.step, progress.done, len(progress.partial))) != self.stored:
                store_progress(self.run, progress)
                self.stored = state
            return self.run.renew_lease()
        except DatabaseError:  # the job needs no database, so it outlasts a restart of it
            connection.close()
            return True


def _record(run: Run, outcome: child.Outcome) -> None:
    forget_progress(run)
    match outcome:
        case child.Finished(result, details, title):
            if title:
                run.replace_title(title)
            run.finish(result, details)
        case child.Refused(message, question):
            run.fail(message, question)
        case child.Died():
            run.retry_or_fail()
        case child.Stopped():
            run.hand_back()


def _insist(write: Callable[[], None]) -> None:
    """Keep a result through a database outage. After the lease, another attempt takes over."""
    deadline = time.monotonic() + settings.LEASE_SECONDS
    while True:
        try:
            return write()
        except DatabaseError:
            connection.close()
            if stopping.is_set() or time.monotonic() > deadline:
                raise
            time.sleep(1)
