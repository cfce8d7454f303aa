import os
import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from linspector_web.models import Run, Status, Upload
from linspector_web.worker.housekeeping import tidy

pytestmark = pytest.mark.django_db(transaction=True)


def ago(**span):
    return timezone.now() - timedelta(**span)


def make_run(**fields):
    usual = {"kind": "probe", "parameters": {}, "lasting": True, "queue": "vectors"}
    return Run.objects.create(key=uuid.uuid4().hex, **usual | fields)


def old_file(path):
    path.touch()
    os.utime(path, (0, 0))
    return path


def make_upload(**fields):
    upload = Upload.objects.create(name="a.vec", size=1, **fields)
    return upload, old_file(upload.path)


def status(run):
    return Run.objects.get(pk=run.pk).status


def test_runs_are_claimed_once_each_and_oldest_first():
    first, second = make_run(), make_run()
    make_run(queue="models")
    assert second.place_in_line() == 2
    assert [Run.objects.claim("vectors") for _ in range(3)] == [first, second, None]


def test_a_lost_run_is_queued_again_and_its_old_worker_has_no_say():
    make_run()
    stale = Run.objects.claim("vectors")
    Run.objects.update(heartbeat=ago(minutes=5))
    tidy()
    fresh = Run.objects.claim("vectors")
    assert not stale.renew_lease()
    stale.finish({"from": "stale"})
    fresh.finish({"from": "fresh"})
    fresh.fail("too late")
    fresh.cancel()
    assert Run.objects.values_list("status", "report").get() == ("done", {"from": "fresh"})


def test_a_run_that_is_always_lost_fails_and_keeps_its_upload_for_a_day():
    upload, path = make_upload()
    (run := make_run()).uploads.add(upload)
    attempts = 0
    while Run.objects.claim("vectors"):
        attempts += 1
        Run.objects.update(heartbeat=ago(minutes=5))
        tidy()
    assert (attempts, status(run), path.exists()) == (3, Status.FAILED, True)
    Upload.objects.update(touched=ago(hours=25))
    tidy()
    assert not path.exists()


def test_only_abandoned_files_are_swept(settings):
    _, fresh = make_upload()
    _, abandoned = make_upload(touched=ago(hours=25))
    waiting, queued = make_upload(touched=ago(hours=25))
    make_run().uploads.add(waiting)
    orphan = old_file(settings.UPLOAD_ROOT / "orphan")
    recent = old_file(make_run(status=Status.DONE, ended=ago(days=6)).files.artifact)
    expired = old_file(make_run(status=Status.DONE, ended=ago(days=8)).files.artifact)
    tidy()
    assert [path.exists() for path in (fresh, queued, recent)] == [True] * 3
    assert [path.exists() for path in (abandoned, orphan, expired)] == [False] * 3


def test_the_work_of_open_runs_and_their_studies_is_kept():
    study = make_run(kind="study", status=Status.RUNNING)
    single, part, ended = make_run(), make_run(study=study), make_run(status=Status.DONE)
    kept = [
        old_file(each) for run in (single, part) for each in (run.files.scratch, run.files.store)
    ]
    gone = [old_file(ended.files.scratch), old_file(ended.files.store)]
    tidy()
    assert [path.exists() for path in kept + gone] == [True] * 4 + [False] * 2


def test_a_sweep_loads_no_run_that_it_leaves_alone(monkeypatch):
    artifact = old_file(make_run(status=Status.DONE, ended=ago(days=1)).files.artifact)
    old_file(make_run().files.scratch)
    loaded = []
    monkeypatch.setattr(Run, "from_db", lambda *row: loaded.append(row))
    tidy()
    assert artifact.exists()
    assert loaded == []


def test_results_last_and_steps_do_not():
    result = make_run(status=Status.DONE, ended=ago(days=4000))
    make_run(status=Status.DONE, ended=ago(days=2), lasting=False)
    tidy()
    assert list(Run.objects.all()) == [result]
