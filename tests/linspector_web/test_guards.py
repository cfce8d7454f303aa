"""Limits, the access key and the admin, inside this process."""

import shutil

import pytest

from linspector_web.models import Run
from linspector_web.runs.model_files import model_of
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.requests import Model
from linspector_web.worker import dispatch

pytestmark = pytest.mark.django_db
EXAMPLE = {"kind": "probe", "language": "de", "model": {"example": True}}


@pytest.fixture(autouse=True)
def _no_worker(monkeypatch):
    monkeypatch.setattr(dispatch, "send_tasks", lambda tasks: None)


def announce(client, size=10, token="a", **headers):
    given = {"Tus-Resumable": "1.0.0", "Upload-Length": str(size), **headers}
    return client.post(
        "/api/v1/uploads", headers={"Authorization": f"Bearer {token * 40}", **given}
    )


def start(client, request=EXAMPLE):
    headers = {"Authorization": f"Bearer {'a' * 40}"}
    return client.post("/api/v1/runs", request, "application/json", headers=headers)


def test_a_new_token_or_a_forged_address_does_not_lift_the_limit_on_uploads(client, settings):
    settings.UPLOADS_PER_VISITOR = 2
    assert [announce(client, token=token).status_code for token in "ab"] == [201, 201]
    refused = announce(client, token="c", **{"X-Forwarded-For": "192.0.2.1"})
    assert (refused.status_code, "2 uploads" in refused.json()["detail"]) == (429, True)
    settings.PROXIES = 1
    assert announce(client, **{"X-Forwarded-For": "192.0.2.1"}).status_code == 201


def test_uploads_on_their_way_hold_room_but_shut_nobody_else_out(client, settings):
    settings.DISK_RESERVE_BYTES = shutil.disk_usage(settings.HOME).free - 15 * 10**9
    assert announce(client, 10 * 10**9).status_code == 201
    refused = announce(client, 10 * 10**9)
    assert (refused.status_code, "reserve" in refused.json()["detail"]) == (507, True)
    settings.PROXIES = 1
    assert announce(client, 10 * 10**9, **{"X-Forwarded-For": "192.0.2.1"}).status_code == 201


def test_a_queued_run_knows_its_place_and_that_no_worker_is_alive(client, settings, caplog):
    settings.RUNS_PER_VISITOR = 2
    start(client)
    second = start(client).json()
    assert (second["place_in_line"], second["worker_alive"]) == (2, False)
    assert "2 unfinished runs" in start(client).json()["detail"]
    health = client.get("/health")
    assert (health.status_code, health.json()["workers"], health.json()["database"]) == (
        503,
        False,
        True,
    )
    assert "/health" not in caplog.text


def test_the_request_rate_is_limited(client, settings):
    settings.REQUESTS_PER_MINUTE = 3
    responses = [client.post("/api/v1/tokens") for _ in range(8)]  # a minute may end in between
    assert responses[0].status_code == 200
    refused = next(response for response in responses if response.status_code == 429)
    assert "3 requests a minute" in refused.json()["detail"]
    assert int(refused["Retry-After"]) <= 60


@pytest.mark.parametrize(
    ("setting", "status"), [("", 201), ("off", 422), ("lab/*", 201), ("other/*, x", 422)]
)
def test_the_operator_decides_which_hub_names_work(client, monkeypatch, setting, status):
    monkeypatch.setenv("LINSPECTOR_HUB_MODELS", setting)
    assert start(client, {"kind": "inspect", "model": {"hub": "lab/model"}}).status_code == status


def test_an_access_key_closes_the_site(client, settings):
    assert client.get("/enter/").url == "/"
    settings.ACCESS_KEY = "open sesame"
    assert client.get("/tasks/").url == "/enter/?next=%2Ftasks%2F"
    assert announce(client).status_code == 401
    assert announce(client, **{"X-Access-Key": "open sesame"}).status_code == 201
    assert client.post("/enter/", {"key": "open barley"}).status_code == 403
    assert client.post("/enter/?next=//example.org", {"key": "open sesame"}).url == "/"
    assert client.get("/").status_code == 200
    settings.ACCESS_KEY = "changed"
    assert client.get("/").status_code == 302


def test_the_admin_shows_runs_and_disk_use_and_cancels(client, admin_client):
    run = start(client).json()["id"]
    announce(client)
    assert client.get("/admin/linspector_web/run/").status_code == 302
    page = admin_client.get("/admin/linspector_web/run/").text
    assert "Example: German" in page
    assert "in uploads" in page
    assert admin_client.get(f"/admin/linspector_web/run/{run}/change/").status_code == 200
    assert admin_client.get("/admin/linspector_web/upload/").status_code == 200
    admin_client.post("/admin/linspector_web/run/", {"action": "cancel", "_selected_action": run})
    assert Run.objects.get().status == "cancelled"


def test_an_uploaded_chat_template_is_never_run(client):
    upload = announce(client).headers["Location"].rpartition("/")[2]
    request = EXAMPLE | {"model": {"uploads": [upload]}, "chat_template": True}
    headers = {"Authorization": f"Bearer {'a' * 40}"}
    answer = client.post("/api/v1/runs", request, "application/json", headers=headers)
    assert answer.status_code == 422
    assert "runs nothing that was uploaded" in answer.json()["detail"]


@pytest.mark.parametrize(("typed", "code"), [("German", "de"), ("Wolof", "wolof")])
def test_a_hub_model_is_told_any_language(monkeypatch, typed, code):
    monkeypatch.setattr("probing.sources.hub.open_hub", lambda name, options: options)
    request = ProbeRequest(model=Model(hub="some/model"), language=typed)
    assert model_of(request, None, request).language == code
