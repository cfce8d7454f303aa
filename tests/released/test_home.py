"""A site that is upgraded from the release keeps its links, owners, private text and queue."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from uuid import UUID

import psycopg2
import pytest
import requests

from tests.released.stored import FORMS, INPUTS, RELEASE, assert_holds, stored
from tests.servers import USER, Postgres
from tests.site import Site, wait_until

OWNERS = stored("owners.json")
RUNS, QUEUED = OWNERS["runs"], OWNERS["queued"]
DONE = [name for name in RUNS if name != "failed"]
EXPORTED = ("suite", "own", "shared", "compare")
PROGRAM = {"Authorization": f"Bearer {OWNERS['token']}"}
BROWSER = {"Cookie": f"linspector_owner={OWNERS['cookie']}"}
STRANGER = {"Authorization": f"Bearer {'x' * 43}"}
PRIVATE = re.compile("zq(word|red|green|blue|alone)", re.IGNORECASE)


def owner_of(name):
    return BROWSER if name in ("shared", "units") else PROGRAM


def old_database(path=":memory:"):
    database = sqlite3.connect(path)
    database.executescript((RELEASE / "home/database.sql").read_text())
    # As if it was upgraded at once, since a trained TextCNN is kept for only a week.
    database.executescript(
        "UPDATE linspector_web_run SET ended = datetime('now') WHERE ended IS NOT NULL;"
        "UPDATE linspector_web_upload SET touched = datetime('now');"
    )
    return closing(database)


def old_run(name):
    """Its name, report and error, and each detail's content and whether that is private."""
    key = [UUID(RUNS[name]).hex]
    with old_database() as database:
        query = "SELECT name, report, error FROM linspector_web_run WHERE id = ?"
        title, report, error = database.execute(query, key).fetchone()
        query = "SELECT name, json, private FROM linspector_web_detail WHERE run_id = ?"
        details = {name: (json.loads(text), p) for name, text, p in database.execute(query, key)}
    return {"name": title, "report": json.loads(report or "{}"), "error": error, "details": details}


def copy_to_postgresql(site, url):
    """The release's tables and rows. Unlike SQLite, PostgreSQL reorders the keys of JSON."""
    migrate = ["migrate", "linspector_web", "0002", "--settings", "linspector_web.settings", "-v0"]
    subprocess.run([sys.executable, "-m", "django", *migrate], env=site.environment, check=True)
    connection = psycopg2.connect(url, options="-c timezone=UTC")
    with old_database() as old, closing(connection), connection, connection.cursor() as new:
        for table in ("run_uploads", "run_sources", "detail"):
            new.execute(f"ALTER TABLE linspector_web_{table} ALTER id RESTART WITH 10000")
        for table in ("upload", "run", "run_uploads", "run_sources", "detail"):
            rows = old.execute(f"SELECT * FROM linspector_web_{table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            for row in rows:
                # As text, which PostgreSQL reads as each column's type.
                values = tuple(None if value is None else str(value) for value in row)
                new.execute(f"INSERT INTO linspector_web_{table} ({columns}) VALUES %s", [values])


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL"])
def upgraded(request, tmp_path_factory):
    home = shutil.copytree(RELEASE / "home", tmp_path_factory.mktemp("old") / "home")
    with ExitStack() as servers:
        if request.param == "SQLite":
            site = Site(home)
            with old_database(home / "linspector.sqlite3"):
                pass
        else:
            port = servers.enter_context(Postgres("secret")).port
            site = Site(home, DATABASE_URL=f"postgres://{USER}:secret@127.0.0.1:{port}/{USER}")
            copy_to_postgresql(site, site.environment["DATABASE_URL"])
        yield servers.enter_context(site)


@pytest.fixture
def get(upgraded):
    def get(path, who, status=200):
        answer = requests.get(upgraded.url + path, headers=who, timeout=120)
        assert status in (None, answer.status_code), f"{path}: {answer.text[:500]}"
        return answer

    return get


def paths_of(name):
    """All that a run's link leads to."""
    api = f"/api/v1/runs/{RUNS[name]}"
    parts = [f"details/{detail}" for detail in old_run(name)["details"]]
    parts += [f"exports/{form}" for form in FORMS if name in EXPORTED]
    parts += ["report"] if name in DONE else []
    return [f"/runs/{RUNS[name]}/", api, *(f"{api}/{part}" for part in parts)]


@pytest.mark.parametrize("name", DONE)
def test_the_owner_reads_all_of_a_result(get, name):
    old, owner, api = old_run(name), owner_of(name), f"/api/v1/runs/{RUNS[name]}"
    state = get(api, owner).json()
    assert (state["status"], state["owned"], state["name"]) == ("done", True, old["name"])
    assert old["name"] in get(state["url"], owner).text
    assert_holds(get(f"{api}/report", owner).json(), old["report"])
    for detail, (content, _) in old["details"].items():
        assert_holds(get(f"{api}/details/{detail}", owner).json(), content)


@pytest.mark.parametrize("name", EXPORTED)
def test_the_page_and_the_exports_have_the_numbers(get, name):
    old = old_run(name)["report"]
    if name == "compare":
        number = old["differences"][0]["accuracy_b"]
    else:
        number = old["scores"][-1]["accuracy"]
    for who in (owner_of(name), STRANGER):
        exports = {form: get(f"/api/v1/runs/{RUNS[name]}/exports/{form}", who) for form in FORMS}
        assert f"{number:.3f}" in get(f"/runs/{RUNS[name]}/", who).text
        assert all(f"{number:.3f}" in exports[form].text for form in ("latex", "markdown", "html"))
        assert str(number) in exports["csv"].text
        numbers = {part: old[part] for part in ("scores", "differences") if part in old}
        assert_holds(exports["json"].json(), numbers)


@pytest.mark.parametrize("name", ["own", "textcnn", "units", "failed", "compare"])
def test_private_text_is_for_the_owner_alone(get, name):
    private = {f"details/{detail}" for detail, (_, p) in old_run(name)["details"].items() if p}
    for path in paths_of(name):
        status = 403 if path.endswith(tuple(private)) else 200
        for who in ({}, STRANGER, PROGRAM if owner_of(name) is BROWSER else BROWSER):
            assert not PRIVATE.search(get(path, who, status).text), path
    if name not in ("failed", "compare"):
        assert private
        for detail in private:
            assert PRIVATE.search(get(f"/api/v1/runs/{RUNS[name]}/{detail}", owner_of(name)).text)


@pytest.mark.parametrize("name", ["shared", "suite"])
def test_what_was_public_stays_so(get, name):
    old, api = old_run(name), f"/api/v1/runs/{RUNS[name]}"
    assert_holds(get(f"{api}/report", {}).json(), old["report"])
    assert_holds(get(f"{api}/details/task-0", {}).json(), old["details"]["task-0"][0])


def test_only_the_owner_reads_why_a_run_failed(get):
    error, api = old_run("failed")["error"], f"/api/v1/runs/{RUNS['failed']}"
    assert "#N/A" in error
    state = get(api, PROGRAM).json()
    assert (state["status"], state["error"]) == ("failed", error)
    assert "#N/A" in get(state["url"], PROGRAM).text
    assert not any("#N/A" in get(path, STRANGER).text for path in paths_of("failed"))


def test_only_the_owner_downloads_a_trained_textcnn(get):
    path = f"/api/v1/runs/{RUNS['textcnn']}/artifact"
    assert get(path, PROGRAM).content == (RELEASE / "home/artifacts" / RUNS["textcnn"]).read_bytes()
    get(path, STRANGER, 404)


def test_each_owner_has_their_own_list(get):
    for who in (PROGRAM, BROWSER, STRANGER):
        theirs = {run for name, run in RUNS.items() if owner_of(name) is who}
        assert {run["id"] for run in get("/api/v1/runs", who).json()} & {*RUNS.values()} == theirs
        page = get("/runs/", who).text
        assert {run for run in RUNS.values() if run in page} == theirs


def test_only_the_owner_shares_a_run(upgraded, get):
    path = f"/api/v1/runs/{RUNS['own']}"

    def share(who, shared):
        change = {"shares_text": shared}
        return requests.patch(upgraded.url + path, json=change, headers=who, timeout=60).status_code

    assert share(STRANGER, True) == 404
    assert share(PROGRAM, True) == 200
    assert PRIVATE.search(get(f"{path}/details/task-0", {}).text)
    assert share(PROGRAM, False) == 200
    get(f"{path}/details/task-0", {}, 403)


def finished(get, run):
    path = f"/api/v1/runs/{run}"
    wait_until(lambda: get(path, PROGRAM).json()["status"] not in ("queued", "running"), 180)
    assert get(path, PROGRAM).json()["error"] == ""
    return get(f"{path}/report", PROGRAM).json()


@pytest.mark.parametrize(
    ("name", "part", "field"),
    [
        ("own", "scores", "accuracy"),
        ("compare", "differences", "difference"),
        ("textcnn", "sets", "ngrams"),
        ("units", "sets", "counts"),
    ],
)
def test_a_queued_run_ends_like_its_finished_twin_and_is_private(get, name, part, field):
    new, old = finished(get, QUEUED[name]), old_run(name)["report"]
    assert [each[field] for each in new[part]] == [each[field] for each in old[part]]
    for path in paths_of(name):
        assert not PRIVATE.search(get(path.replace(RUNS[name], QUEUED[name]), {}, None).text), path


def test_an_old_run_compares_with_a_new_one(upgraded, get):
    client = upgraded.client()
    model, task = client.upload(INPUTS / "de.vec"), client.upload(INPUTS / "colour.tsv", "data")
    new = client.start(kind="probe", language="de", model={"uploads": [model]}, task_uploads=[task])
    client.report(new)
    comparison = client.report(client.start(kind="compare", runs=[RUNS["shared"], new]))
    assert [(each["difference"], each["p_value"]) for each in comparison["differences"]] == [(0, 1)]
