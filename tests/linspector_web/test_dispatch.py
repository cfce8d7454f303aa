"""Which worker gets which run, and when, with the embedded broker and with RabbitMQ."""

import json
import threading
from contextlib import suppress

import pytest
from celery import Celery

from tests.samples import EXAMPLE, FOR_MODELS, checkpoints_request, probe_request
from tests.site import JOB, wait_until

pytestmark = pytest.mark.slow
SETTINGS = {
    "LINSPECTOR_QUEUES": "steps,vectors",
    "LINSPECTOR_VECTOR_RUNS": "1",
    "LINSPECTOR_PROXIES": "1",
    "LINSPECTOR_CACHE_GB": "1",
}


def broker_of(site):
    password = (site.home.parent / "password").read_text().strip()
    return Celery(broker=site.environment["CELERY_BROKER_URL"].format(password=password))


def test_a_newcomer_gets_the_next_free_slot(setup):
    busy, newcomer = setup.client("192.0.2.1"), setup.client("192.0.2.2")
    first, job = setup.hold(lambda: busy.start(**EXAMPLE))
    queued = [busy.start(**EXAMPLE) for _ in range(50)]
    example = newcomer.start(**EXAMPLE)
    assert newcomer.state(example)["place_in_line"] == 1
    assert busy.state(queued[-1])["place_in_line"] == 51
    setup.shell("from linspector_web.worker.dispatch import *; assert depth('vectors') >= 51")
    job.resume()
    wait_until(lambda: queued[0] in setup.started_runs())
    setup.cancel_runs()
    order = setup.started_runs()
    assert order[order.index(first) :][:3] == [first, example, queued[0]]
    assert newcomer.report(example)["scores"]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("embedded", "linspector_cli serve --only worker"),
        ("composed", "celery -A linspector_web.celery worker"),
    ],
)
def test_a_worker_takes_only_its_queues(request, name, command):
    site = request.getfixturevalue(name)
    owner = site.client()
    model_run = owner.start(**FOR_MODELS)
    _, job = site.hold(lambda: owner.start(**EXAMPLE))
    vector_run = owner.start(**EXAMPLE)
    state = owner.state(model_run)
    assert (state["status"], state["worker_alive"]) == ("queued", False)
    with site.another_worker("models", command):
        assert owner.report(model_run)["scores"]
        assert owner.report(owner.start(**FOR_MODELS))["scores"]
        assert owner.state(vector_run)["status"] == "queued"
    job.resume()
    assert owner.report(vector_run)["scores"]


def test_a_run_is_one_task_in_the_events_that_flower_reads(composed):
    app, owner, listening = broker_of(composed), composed.client(), threading.Event()
    state = app.events.State()
    with app.connection() as connection:
        receiver = app.events.Receiver(connection, {"*": state.event})
        receiver.on_consume_ready = lambda *_, **__: listening.set()
        (thread := threading.Thread(target=receiver.run)).start()
        try:
            assert listening.wait(90)
            run = owner.start(**EXAMPLE)

            def finished():
                with suppress(RuntimeError):  # another event has come meanwhile
                    return [t for t in state.tasks.values() if run in str(t.args) and t.result]

            [task] = wait_until(finished)
        finally:
            receiver.should_stop = True
            thread.join()
    assert (task.name, task.state, task.result) == ("linspector.run", "SUCCESS", "'finished'")


def test_many_labels_leave_the_quick_queue(embedded, vectors, tmp_path):
    (table := tmp_path / "many.tsv").write_text(
        "".join(f"word{number}\tlabel{number % 1000}\n" for number in range(20_000))
    )
    owner = embedded.client()
    run = owner.start(**probe_request(owner, vectors, table))
    assert owner.report(owner.start(**EXAMPLE))["scores"]
    embedded.shell(f"Run.objects.get(pk='{run}', queue='models', attempts=0).cancel()")


def test_a_nul_in_a_label_is_stored(composed, vectors, task):
    rows = (line.replace("red", "r\0d").split("\t") for line in task.read_text().splitlines())
    task = task.with_suffix(".jsonl")
    task.write_text("\n".join(json.dumps({"word": word, "label": label}) for word, label in rows))
    owner = composed.client()
    state = owner.wait(run := owner.start(**probe_request(owner, vectors, task)))
    assert state["status"] == "done", state["error"]
    assert "r\ufffdd" in owner.call("GET", f"/runs/{run}/details/task-0").json()["labels"]


def test_a_run_that_is_killed_late_goes_on_from_there(setup, vectors, task):
    owner = setup.client()
    whole = owner.report(owner.start(**checkpoints_request(owner, vectors, task, 19)))
    request = checkpoints_request(owner, vectors, task, 19)
    run, job = setup.hold(lambda: owner.start(**request), at=0.9)
    assert list((setup.home / "work" / run).rglob("*.entry"))
    job.kill()
    assert owner.report(run)["scores"] == whole["scores"]
    fits = sorted(steps.read_text().count("Fitting") for steps in setup.home.glob("steps-*"))
    assert fits[0] <= 3 < 17 <= fits[1]  # of the second attempt, and of the first
    wait_until(lambda: not setup.files() and not setup.processes(JOB))
    assert not list(setup.home.rglob("*.entry"))
