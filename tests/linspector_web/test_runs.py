import io
import json
import zipfile

import psutil
import pytest
import requests

import probing
from tests.samples import probe_request, write_task, write_vectors
from tests.site import wait_until


def gone(site, request):
    uploads = [*request["model"]["uploads"], *request.get("task_uploads", [])]
    return not any((site.home / "uploads" / upload).exists() for upload in uploads)


def test_a_run_gives_the_librarys_scores_and_deletes_its_uploads(site, owner, vectors, task):
    request = probe_request(owner, vectors, task)
    report = owner.report(owner.start(**request))
    alone = probing.probe(vectors, "Toy", task_dirs=[task])
    assert report["scores"] == json.loads(alone.to_json())["scores"]
    assert report["scores"][0]["accuracy"] > 0.95
    assert report["model"]["fingerprint"] == alone.model.fingerprint
    assert wait_until(lambda: gone(site, request))
    assert str(site.home) not in json.dumps(report)


def test_asking_twice_starts_one_run(site, owner, vectors, task):
    request = probe_request(owner, vectors, task)
    key = {"Idempotency-Key": "once"}
    site.cancel_runs()
    run, _ = site.hold(lambda: owner.call("POST", "/runs", key, json=request).json()["id"])
    assert owner.start(**request) == run
    assert owner.call("POST", "/runs", json={**request, "seed": 1}).status_code == 409
    owner.call("POST", f"/runs/{run}/cancel")
    assert owner.call("POST", "/runs", key, json=request).json()["id"] == run
    assert [each["id"] for each in owner.call("GET", "/runs").json()] == [run]


def test_cancelling_ends_the_process_and_deletes_the_uploads(site, owner, vectors, task):
    request = probe_request(owner, vectors, task)
    site.cancel_runs()
    run, job = site.hold(lambda: owner.start(**request))
    state = owner.wait(run, "running")
    assert state["step"]
    assert owner.call("POST", f"/runs/{run}/cancel").json()["status"] == "cancelled"
    assert gone(site, request)
    assert not psutil.wait_procs([job], timeout=30)[1]
    assert owner.state(run)["status"] == "cancelled"


def test_a_link_grants_reading_only_and_no_private_words(site, owner, tmp_path):
    few = write_vectors(tmp_path / "few.vec", 500)
    run = owner.start(**probe_request(owner, few, write_task(tmp_path / "colour.tsv")))
    assert "word5" in json.dumps(owner.report(run))
    stranger = site.client()
    for path in (f"/api/v1/runs/{run}", f"/api/v1/runs/{run}/report", f"/runs/{run}/"):
        response = requests.get(site.url + path, headers=stranger.headers)
        assert response.ok
        assert "word5" not in response.text
    refused = [
        stranger.call("POST", f"/runs/{run}/cancel"),
        stranger.call("PATCH", f"/runs/{run}", json={"name": "mine"}),
        stranger.call("DELETE", f"/runs/{run}"),
        stranger.call("GET", f"/runs/{run}/artifact"),
    ]
    assert [response.status_code for response in refused] == [404] * 4
    assert stranger.call("GET", "/runs").json() == []

    owner.call("PATCH", f"/runs/{run}", json={"shares_text": True})
    assert "word5" in stranger.call("GET", f"/runs/{run}/report").text
    assert owner.call("DELETE", f"/runs/{run}").status_code == 204
    assert requests.get(f"{site.url}/runs/{run}/").status_code == 404


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-12], "cut short"),
        (lambda text: text.replace("word", "mot"), "knows none"),
    ],
)
def test_a_failure_tells_the_owner_its_cause(site, owner, vectors, task, damage, cause):
    vectors.write_text(damage(vectors.read_text()))
    request = probe_request(owner, vectors, task)
    state = owner.wait(run := owner.start(**request))
    assert state["status"] == "failed"
    assert cause in state["error"]
    assert "toy.vec" in state["error"]
    assert str(site.home) not in state["error"]
    assert cause not in site.client().state(run)["error"]
    if cause == "knows none":  # another language could cure it
        assert not gone(site, request)
        owner.call("DELETE", f"/runs/{run}")
    assert wait_until(lambda: gone(site, request))


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"language": "Germna"}, "Did you mean 'German'?"),
        ({"tasks": ["gendre"]}, "no task 'gendre'"),
        ({"protocol": "fast"}, "protocol"),
        ({"task": ["case"]}, "task: Extra"),
    ],
)
def test_a_wrong_request_is_refused_and_keeps_the_upload(site, owner, vectors, wrong, cause):
    request = {"kind": "probe", "language": "de", "model": {"uploads": [owner.upload(vectors)]}}
    response = owner.call("POST", "/runs", json=request | wrong)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert not gone(site, request)


def test_an_unfinished_upload_cannot_be_run(owner):
    upload = owner.announce("a.vec", 100).headers["Location"][-36:]
    response = owner.call("POST", "/runs", json={"kind": "inspect", "model": {"uploads": [upload]}})
    assert (response.status_code, "0 of 100 bytes" in response.text) == (409, True)


def test_a_preview_of_own_tasks_is_private_and_goes_with_the_upload(site, owner, task):
    upload = owner.upload(task, "data")
    run = owner.start(kind="tasks", task_uploads=[upload])
    assert owner.report(run)["tasks"][0]["classes"] == {"red": 200, "green": 200, "blue": 200}
    download = zipfile.ZipFile(io.BytesIO(owner.call("GET", f"/runs/{run}/artifact").content))
    assert "colour/train.txt" in download.namelist()
    assert site.client().call("GET", f"/runs/{run}/report").status_code == 404
    owner.call("DELETE", f"/uploads/{upload}")
    assert owner.call("GET", f"/runs/{run}").status_code == 404
    assert not (site.home / "artifacts" / run).exists()


def test_a_hub_name_never_reads_a_path_on_the_server(site, owner, vectors):
    (site.home / "local.vec").write_bytes(vectors.read_bytes())  # in the site's working folder
    for name in (str(vectors), "./local.vec"):
        state = owner.wait(owner.start(kind="inspect", model={"hub": name}))
        assert state["status"] == "failed"


def test_a_cookie_needs_its_csrf_token(site):
    session = requests.Session()
    page = session.get(site.url)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    headers = {"Tus-Resumable": "1.0.0", "Upload-Length": "5"}
    assert session.post(f"{site.url}/api/v1/uploads", headers=headers).status_code == 403
    headers["X-CSRFToken"] = session.cookies["csrftoken"]
    assert session.post(f"{site.url}/api/v1/uploads", headers=headers).status_code == 201
