"""Things that are deleted at the worst moment, and results that a database refuses."""

import json
import uuid

import pytest
from django.db import DataError, OperationalError, connection
from hypothesis import given
from hypothesis import strategies as st

from linspector_web.jobs.job import storable_json
from linspector_web.models import Run, Upload
from linspector_web.security.owners import owner_from
from linspector_web.worker import attempt, dispatch, outcomes
from linspector_web.worker.dispatch import NewRun, queue_runs
from tests.conftest import ROOT

EXAMPLE = {"language": "de", "model": {"example": True}}
TOKEN = "a" * 40
HEADERS = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def run(transactional_db, monkeypatch):
    monkeypatch.setattr(dispatch, "send_tasks", lambda tasks: None)
    queue_runs([NewRun("probe", EXAMPLE)], owner_from(TOKEN), "visitor")
    return Run.objects.claim("vectors")


@pytest.mark.parametrize(
    "asked", ["PATCH ", "GET ", "GET /report", "GET /artifact", "POST /cancel", "DELETE "]
)
def test_a_run_may_be_deleted_between_any_two_queries_of_a_request(client, run, asked):
    method, path = asked.split(" ")
    run.finish(json.loads((ROOT / "tests/released/920cc46/reports/bundled.json").read_text()))
    run.refresh_from_db()
    statuses, queries = set(), []

    def delete_first(execute, sql, *more):
        queries.append(sql)
        # No other process can come between the queries of one of SQLite's transactions.
        if len(queries) == moment and not connection.in_atomic_block:
            run.discard()
        return execute(sql, *more)

    for moment in range(1, 6):  # noqa: B007
        run.save()
        run.files.artifact.touch()
        queries.clear()
        with connection.execute_wrapper(delete_first):
            address = f"/api/v1/runs/{run.id}{path}"
            answer = client.generic(method, address, '{"name": "x"}', headers=HEADERS)
        statuses.add(answer.status_code)
    assert statuses == {404, 204 if method == "DELETE" else 200}


def test_deleting_a_queued_runs_upload_ends_the_run_and_says_why(run):
    model, table = (Upload.objects.create(name=name, size=1) for name in ("a.vec", "b.tsv"))
    own = {"model": {"uploads": [str(model.id)]}, "task_uploads": [str(table.id)]}
    [queued] = queue_runs([NewRun("probe", EXAMPLE | own)], "owner", "visitor")
    model.discard()
    queued.refresh_from_db()
    assert (queued.status, queued.error[:17]) == ("failed", "a.vec was deleted")


def test_an_upload_that_an_earlier_version_deleted_is_named_too(run):
    run.parameters = EXAMPLE | {"model": {"uploads": [str(uuid.uuid4())]}}
    assert "upload was deleted" in attempt.perform(run, None).message


def test_a_key_with_another_request_is_refused(client, run):
    def start(**more):
        body, headers = {"kind": "probe", **EXAMPLE, **more}, HEADERS | {"Idempotency-Key": "k"}
        return client.post("/api/v1/runs", body, "application/json", headers=headers)

    assert start().json()["id"] == start(seed=0).json()["id"]
    refused = start(seed=1)
    assert (refused.status_code, "Idempotency-Key" in refused.json()["detail"]) == (422, True)


class TooLargeError(Exception):
    pgcode = "54000"


@pytest.mark.parametrize("error", [DataError(), ValueError(), OperationalError()])
def test_a_result_that_the_database_refuses_is_no_outage(run, monkeypatch, error):
    tries = []

    def refuse(*result):
        tries.append(result)
        raise error from TooLargeError()

    monkeypatch.setattr(run, "finish", refuse)
    attempt.conclude(run, outcomes.Finished({}, [], None))
    assert (len(tries), Run.objects.get().error) == (1, attempt.UNSTORABLE)


@given(st.lists(st.sampled_from(["\0", "\\", "u0000", "\ud800", '"', "ä", "\n"])).map("".join))
def test_only_what_a_database_refuses_is_replaced(text):
    fit = text.replace("\0", "\ufffd").replace("\ud800", "\ufffd")
    assert json.loads(storable_json({text: [text]}).encode()) == {fit: [fit]}
