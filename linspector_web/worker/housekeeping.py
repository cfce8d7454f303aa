"""What a sweep does, so that no run is lost and no file is left behind."""

import logging
import os
import shutil
import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.db.models.functions import Now

from linspector_web.models import Run, Upload, Worker

logger = logging.getLogger(__name__)
DAY = timedelta(days=1)
ARTIFACT_LIFE = timedelta(days=7)
GRACE_SECONDS = 10  # a file may be a moment older than its row


def tidy() -> None:
    for run in Run.objects.lost():
        logger.warning("Run %s lost its worker in attempt %d.", run.id, run.attempts)
        run.retry_or_fail()

    for upload in Upload.objects.filter(touched__lt=Now() - DAY).exclude(
        runs__in=Run.objects.open()
    ):
        upload.discard()
    Run.objects.filter(lasting=False, ended__lt=Now() - DAY).delete()
    Worker.objects.filter(seen__lt=Now() - DAY).delete()

    _remove_unclaimed(settings.UPLOAD_ROOT, Upload.objects.values_list("id"))
    _remove_unclaimed(settings.WORK_ROOT, Run.objects.open().values_list("id", "lease", "study_id"))
    kept = Run.objects.filter(ended__gt=Now() - ARTIFACT_LIFE)
    _remove_unclaimed(settings.ARTIFACT_ROOT, kept.values_list("id"))


def _remove_unclaimed(folder: Path, claims: Iterable[tuple[UUID | None, ...]]) -> None:
    """Each file is named by an id, and `claims` is a query for those that are still needed.

    A busy week has 100,000 of them, and the worker does nothing else meanwhile. So they are
    compared as bare names: a model and a path for each would take longer than sweeps are apart.
    """
    # The folder is listed first, so that a file made in between is not taken for an orphan.
    if not (present := set(os.listdir(folder))):  # noqa: PTH208
        return
    for name in present.difference(str(each) for ids in claims for each in ids):
        path = folder / name
        try:
            if time.time() - path.stat().st_mtime > GRACE_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        except FileNotFoundError:
            continue  # another worker was quicker
