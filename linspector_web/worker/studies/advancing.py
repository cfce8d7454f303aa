"""Moving a study on, as its parts end."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from linspector_web.jobs.job import Json
from linspector_web.models import Run, Status
from linspector_web.worker.dispatch import NewRun, queue_runs, release
from linspector_web.worker.studies.parts import GATHER, Parts, error_of, locked

# Gathering reads every report. The pauses between hold it to a small share of one worker's time.
PAUSE, PAUSE_FOR_A_REPORT = timedelta(seconds=8), timedelta(seconds=0.15)
JUST_NOW = timedelta(minutes=2)


def advance_all() -> None:
    """One that was cancelled just now is gathered a last time."""
    due = Run.objects.filter(Q(ended=None) | Q(ended__gt=Now() - JUST_NOW), lasting=True)
    for study in list(due.filter(kind="study").values_list("id", flat=True)):
        advance(study)


@transaction.atomic
def advance(study_id: UUID) -> None:
    if not (study := locked(study_id)):
        return
    parts = Parts.of(study)
    if study.plan:
        _release_transfers(parts)
        _gather_or_end(study, parts)
    elif study.is_open and not parts.check:
        study.fail("An upload was deleted before the study started. Upload it again.")
    elif study.is_open and parts.check and not parts.check.is_open:
        study.fail(error_of(parts.check) or "", parts.check.question)


def keep_result(study: Run, gathering: Run, result: Json) -> None:
    """The gathering's own row stays, to say what the result was made from."""
    if gathering.renew_lease():  # which also locks it
        gathering.finish({})
        plan = study.plan | {"revision": study.revision + 1}
        Run.objects.filter(pk=study.pk).update(report=result, plan=plan)


def _release_transfers(parts: Parts) -> None:
    for transfer in parts.transfers:
        cells = [cell for cell in parts.cells if cell.plan["model"] == transfer.plan["model"]]
        if transfer.is_held and not any(cell.is_open for cell in cells):
            failed = [cell.plan["language"] for cell in cells if cell.status != Status.DONE]
            release(transfer, transfer.parameters | {"failed": failed})


def _gather_or_end(study: Run, parts: Parts) -> None:
    last = parts.gathering
    has_news = any(cell.status in (Status.DONE, Status.FAILED) for cell in parts.cells)
    if (last and last.is_open) or not (has_news or study.revision):
        return
    wanted = {
        "cells": parts.for_a_job(),
        "skipped": study.plan["skipped"],
        "transfers": [str(each.id) for each in parts.transfers if each.status == Status.DONE],
        "transfer_errors": {
            each.plan["model"]: error for each in parts.transfers if (error := error_of(each))
        },
    }
    pause = PAUSE + PAUSE_FOR_A_REPORT * sum(not cell.is_open for cell in parts.cells)
    if last and last.ended and parts.are_busy and timezone.now() - last.ended < pause:
        return
    if not last or last.status == Status.CANCELLED or last.parameters != wanted:
        study.parts.filter(kind=GATHER).delete()
        queue_runs([NewRun(GATHER, wanted)], study.owner, study.visitor, study)
    elif study.is_open and not parts.are_busy:
        study.fail(last.error) if last.error else study.finish_as_it_is()
