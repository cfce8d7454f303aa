"""What a sweep does, so that no run is lost and no file is left behind."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path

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

    _remove_unclaimed(settings.UPLOAD_ROOT, lambda: (each.path for each in Upload.objects.all()))
    unfinished = Run.objects.open().only("id", "lease", "study_id")
    _remove_unclaimed(
        settings.WORK_ROOT,
        lambda: (path for run in unfinished for path in (run.files.scratch, run.files.store)),
    )
    kept = Run.objects.filter(ended__gt=Now() - ARTIFACT_LIFE).only("id", "lease", "study_id")
    _remove_unclaimed(settings.ARTIFACT_ROOT, lambda: (run.files.artifact for run in kept))


def _remove_unclaimed(folder: Path, claimed: Callable[[], Iterable[Path]]) -> None:
    # The folder is listed first, so that a file made in between is not taken for an orphan.
    if not (present := set(folder.iterdir())):
        return
    for path in present.difference(claimed()):
        try:
            if time.time() - path.stat().st_mtime > GRACE_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        except FileNotFoundError:
            continue  # another worker was quicker
