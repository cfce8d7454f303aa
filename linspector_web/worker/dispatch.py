"""Queuing runs: a row in the database, and one Celery task on the run's queue, for each.

A task does not name its run. The broker hands tasks out in their order, but visitors take turns,
so the worker that gets one does the run whose turn it is. A task too many finds nothing to do, and
a sweep sends those that are missing.
"""

import logging
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from linspector_web.celery import BROKER_ERRORS, RUN, app
from linspector_web.jobs.job import Json
from linspector_web.models import MAX_NAME, Run, Status, Upload, files_of
from linspector_web.runs.catalogue import parse_request, request_types
from linspector_web.runs.requests import RunRequest

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class NewRun:
    kind: str
    parameters: Json
    name: str = ""  # by default, the request's title
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # no two of an owner's share one
    plan: Json = field(default_factory=dict)  # its place in its study

    @cached_property
    def request(self) -> RunRequest:
        return parse_request(request_types()[self.kind], self.parameters)


@transaction.atomic
def queue_runs(
    new: Sequence[NewRun], owner: str, visitor: str, study: Run | None = None
) -> list[Run]:
    """Queue any number of runs with a few queries. They take their turns in the given order.

    The caller has checked the requests, their uploads and the visitor's limits. The runs may share
    uploads, which are deleted when the last of them ends.
    """
    requests = [each.request for each in new]
    upload_ids = {upload for request in requests for upload in request.upload_ids()}
    files = files_of(Upload.objects.filter(pk__in=upload_ids))
    run_ids = {run for request in requests for run in request.run_ids()}
    names = dict(Run.objects.filter(pk__in=run_ids).values_list("id", "name"))

    runs, uses, reads = [], [], []
    for each, request in zip(new, requests, strict=True):
        own_files = {upload: files[upload] for upload in request.upload_ids()}
        own_names = {run: names[run] for run in request.run_ids()}
        run = Run(
            kind=each.kind,
            name=(each.name or request.title(own_files, own_names))[:MAX_NAME],
            parameters=each.parameters,
            lasting=request.lasting,
            queue=request.queue(own_files),
            owner=owner,
            visitor=visitor,
            key=each.key,
            status=Status.RUNNING if request.waits else Status.QUEUED,
            study=study,
            plan=each.plan,
            shares_text=bool(study and study.shares_text),
        )
        runs.append(run)
        uses += [Run.uploads.through(run_id=run.id, upload_id=upload) for upload in own_files]
        reads += [Run.sources.through(from_run_id=run.id, to_run_id=other) for other in own_names]

    queues = sorted({run.queue for run in runs})
    turns = {queue: count(Run.objects.next_turn(queue, owner, visitor)) for queue in queues}
    for run in runs:
        run.turn = next(turns[run.queue])
    Run.objects.bulk_create(runs)
    Run.uploads.through.objects.bulk_create(uses)
    Run.sources.through.objects.bulk_create(reads)
    for queue in queues:
        _deal_turns(queue, visitor)
    tasks = Counter(run.queue for run in runs if not run.is_held)
    transaction.on_commit(lambda: send_tasks(tasks))
    return runs


def _deal_turns(queue: str, visitor: str) -> None:
    """A visitor's turns go to each of their studies and to their single runs in rotation."""
    waiting = Q(status=Status.QUEUED) | Q(status=Status.RUNNING, heartbeat=None)
    theirs = Run.objects.filter(waiting, queue=queue, visitor=visitor).exclude(kind="study")
    theirs = theirs.select_for_update(skip_locked=True)  # a worker may be claiming one
    runs = list(theirs.order_by("turn", "created").only("id", "study_id", "turn"))
    places: defaultdict[object, Iterator[int]] = defaultdict(count)
    dealt = sorted(runs, key=lambda run: next(places[run.study_id]))
    moved = [Run(id=run.id, turn=at.turn) for run, at in zip(dealt, runs, strict=True) if run != at]
    Run.objects.bulk_update(moved, ["turn"], batch_size=200)


def release(held: Run, parameters: Json) -> None:
    """It has kept its turn."""
    if held.unchanged().update(status=Status.QUEUED, parameters=parameters):
        transaction.on_commit(lambda: send_tasks({held.queue: 1}))


def send_tasks(tasks: Mapping[str, int]) -> None:
    """So many on each queue."""
    with _despite_broker():
        for queue in Counter(tasks).elements():
            app.send_task(RUN, [queue], queue=queue, ignore_result=True)


def send_missing_tasks() -> None:
    """For runs that lost their worker, and tasks that a broker or a dying worker lost."""
    for queue in settings.SLOTS:
        if waiting := Run.objects.waiting(queue).count():
            with _despite_broker():
                send_tasks({queue: waiting - depth(queue)})


def depth(queue: str) -> int:
    """The tasks that the broker holds."""
    with app.connection_for_write() as broker:
        declared: Any = app.amqp.queues[queue](broker.default_channel).queue_declare()
    return int(declared.message_count)


@contextmanager
def _despite_broker() -> Iterator[None]:
    try:
        yield
    except BROKER_ERRORS as error:
        logger.warning("The broker is out of reach (%s); queued runs wait for it.", error)
