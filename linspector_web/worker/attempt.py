"""One attempt at a claimed run: start its job, pass on its progress, and record how it ended."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import TextField
from django.db.models.functions import Cast

from linspector_web.jobs.job import MODELS, REPORTS, FinishedRun, Order
from linspector_web.models import Run, Status, files_of
from linspector_web.models.outage import is_outage
from linspector_web.runs.catalogue import job_of
from linspector_web.worker import child, dispatch, outcomes
from linspector_web.worker.budget import Budget
from linspector_web.worker.ledger import Ledger
from linspector_web.worker.progress import RunProgress, forget_progress, store_progress
from linspector_web.worker.slots import Slot
from linspector_web.worker.studies import recording
from linspector_web.worker.studies.advancing import advance
from probing_data.errors import InputError
from probing_data.home import servers_fault

T = TypeVar("T")
logger = logging.getLogger(__name__)
stopping = threading.Event()
_budget = Budget(
    settings.JOB_MEMORY_BYTES, Ledger(settings.HOME / "memory", settings.HOST_MEMORY_BYTES)
)
REPORT_SECONDS = 0.4
UNSTORABLE = (
    "The run ended, but the database refused its result. That is our fault, not your file's. The "
    "server's log has the details; please tell the site's operator."
)


def perform(run: Run, slot: Slot) -> outcomes.Outcome:
    logger.info("Run %s (%s) started, attempt %d.", run.id, run.kind, run.attempts)
    started = time.monotonic()
    try:
        outcome = _attempt(run, slot)
        conclude(run, outcome)
    finally:
        shutil.rmtree(run.files.scratch, ignore_errors=True)
    seconds = time.monotonic() - started
    logger.info("Run %s: %s after %.1f s.", run.id, type(outcome).__name__.lower(), seconds)
    if isinstance(outcome, outcomes.CrowdedOut) and run.queue == MODELS:
        # It would start again at once, and meet the same jobs.
        while outcome.others <= _budget.running() and not stopping.wait(REPORT_SECONDS):
            pass
    return outcome


def _attempt(run: Run, slot: Slot) -> outcomes.Outcome:
    try:
        order = insist(lambda: _order(run))
    except InputError as error:  # an earlier version took it, or an upload was deleted
        return outcomes.Refused(str(error))
    except OSError as error:
        if not (fault := servers_fault(error, settings.HOME)):
            raise
        return outcomes.Refused(fault)
    return child.supervise(order, _Watch(run), settings.JOB_SECONDS, _budget, slot)


def _order(run: Run) -> Order:
    request, files = run.request, files_of(run.uploads.all())
    if not files.keys() >= set(request.upload_ids()):
        raise InputError("An upload was deleted before the run started. Upload it again.")
    _write_reports(on_disk := set(request.report_ids()), run.files.scratch / REPORTS)
    sources = {
        each.id: FinishedRun(each.name, {} if each.id in on_disk else each.report or {}, each.kind)
        for each in run.sources.defer("report")
    }
    return Order(
        job_of(run.kind), request, run.files.scratch, files, sources, run.files.store, run.queue
    )


def _write_reports(runs: set[UUID], folder: Path) -> None:
    """As text, one by one, so that the worker neither parses nor holds hundreds."""
    for run in runs:
        folder.mkdir(parents=True, exist_ok=True)
        for text in Run.objects.filter(pk=run).values_list(Cast("report", TextField()), flat=True):
            (folder / str(run)).write_text(text, encoding="utf-8")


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
            if not self.run.renew_lease():
                return False
            if (state := (progress.step, progress.done, len(progress.partial))) != self.stored:
                store_progress(self.run, progress)
                self.stored = state
        except DatabaseError:  # the job needs no database, so it outlasts a restart of it
            connection.close()
        return True


def conclude(run: Run, outcome: outcomes.Outcome) -> None:
    try:
        insist(lambda: _record(run, outcome))
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("Run %s could not be stored.", run.id)
        insist(lambda: run.fail(UNSTORABLE, is_curable=False))
    insist(partial(forget_progress, run))  # only now, or its page would show "Starting" again
    match Run.objects.open().filter(pk=run.pk).values_list("status", "lease", "queue").first():
        case None:  # a job that was cancelled may have written on for a moment
            run.remove_work()
        case (Status.QUEUED, run.lease, queue):
            dispatch.send_tasks({queue: 1})
    if run.study_id:
        insist(partial(advance, run.study_id))


def _record(run: Run, outcome: outcomes.Outcome) -> None:
    match outcome:
        case outcomes.Finished(result) if run.kind in recording.KEEPERS:
            recording.record(run, result)
        case outcomes.Finished(result, details, title):
            if title and not run.study_id:
                run.replace_title(title)
            run.finish(result, details)
        case outcomes.Refused(message, question, is_curable):
            run.fail(message, question, is_curable=is_curable)
        case outcomes.Died():
            run.retry_or_fail()
        case outcomes.Stopped():
            run.hand_back()
        case outcomes.TooSlow() | outcomes.CrowdedOut():
            run.hand_back(MODELS)


def insist(query: Callable[[], T]) -> T:
    """Outlast a database outage. After the lease, another attempt takes over."""
    deadline = time.monotonic() + settings.LEASE_SECONDS
    while True:
        try:
            return query()
        except DatabaseError as error:
            connection.close()
            if not is_outage(error) or stopping.is_set() or time.monotonic() > deadline:
                raise
            time.sleep(1)
