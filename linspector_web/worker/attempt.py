"""One attempt at a claimed run: start its job, pass on its progress, and record how it ended."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from linspector_web.kinds.base import working_title
from linspector_web.models import Run
from linspector_web.worker import child
from linspector_web.worker.progress import RunProgress, forget_progress, store_progress

logger = logging.getLogger(__name__)
stopping = threading.Event()
REPORT_SECONDS = 0.4


def perform(run: Run) -> None:
    logger.info("Run %s (%s) started, attempt %d.", run.id, run.kind, run.attempts)
    started = time.monotonic()
    try:
        outcome = child.supervise(_job(run), run.scratch, _Watch(run), settings.JOB_SECONDS)
        _insist(lambda: _record(run, outcome))
    finally:
        shutil.rmtree(run.scratch, ignore_errors=True)
    seconds = time.monotonic() - started
    logger.info("Run %s: %s after %.1f s.", run.id, type(outcome).__name__.lower(), seconds)


def _job(run: Run) -> dict[str, Any]:
    files = {str(upload.id): asdict(upload.as_file()) for upload in run.uploads.all()}
    sources = {
        str(source.id): {"name": source.name, "report": source.report}
        for source in run.sources.all()
    }
    return {
        "job": f"linspector_web.jobs.{run.kind}",
        "parameters": run.parameters,
        "files": files,
        "sources": sources,
    }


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
        case child.Finished(result, details):
            _name_after_model(run, result)
            run.finish(result, details)
        case child.Refused(message):
            run.fail(message)
        case child.Died():
            run.retry_or_fail()
        case child.Stopped():
            run.hand_back()


def _name_after_model(run: Run, report: dict[str, Any]) -> None:
    """Only the job knows which upload was the model. A name that the owner gave stays."""
    if run.lasting and (uploads := run.parameters.get("model", {}).get("uploads")):
        title = working_title(list(run.uploads.filter(pk__in=uploads)))
        run.unchanged().filter(name=title[:200]).update(name=report["model"]["name"][:200])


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
