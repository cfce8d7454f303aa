"""The result page, its exports, and comparing, on the real site."""

import html
import json
import re

import pytest
import requests
from playwright.sync_api import expect

from linspector_web.pages.exports import FORMS
from tests.browser import fits_a_phone
from tests.probing.made_up import blobs, table_of, write_task, write_vectors

LABELS = ["<img src=x>secret", "<b>secret</b>", "secret"]


@pytest.fixture(scope="module")
def runs(site, tmp_path_factory):
    """An owner, and two runs on the owner's own task."""
    folder, (vectors, labels), owner = tmp_path_factory.mktemp("own"), blobs(), site.client()
    task = write_task(folder / "task", [LABELS[label] for label in labels], "secret{}")
    started = []
    for name, width in (("weak.vec", 2), ("strong.vec", 8)):
        model = write_vectors(folder / name, table_of(vectors[:-5, :width], "secret{}"))
        started.append(
            owner.start(
                kind="probe",
                language="de",
                model={"uploads": [owner.upload(model)]},
                task_uploads=[owner.upload(file, "data") for file in task.iterdir()],
                analyses=["mdl", "erasure"],
            )
        )
    assert all(owner.report(run)["erasure"] for run in started)
    return owner, *started


def test_own_words_reach_a_visitor_only_when_shared(site, runs):
    (owner, run, other), visitor = runs, site.client()
    comparison = visitor.start(kind="compare", runs=[run, other])
    assert run not in json.dumps(visitor.report(comparison))
    for form in FORMS:
        for each in (run, comparison):
            response = visitor.call("GET", f"/runs/{each}/exports/{form}")
            assert response.ok
            assert "secret" not in response.text
    assert visitor.call("GET", f"/runs/{run}/details/task-0").status_code == 403
    assert "secret400" in owner.call("GET", f"/runs/{run}/exports/html").text
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": True})
    assert "secret400" in visitor.call("GET", f"/runs/{run}/exports/html").text
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": False})


def test_the_saved_page_works_with_no_server(page, runs, tmp_path):
    owner, run, _ = runs
    (saved := tmp_path / "r.html").write_bytes(
        owner.call("GET", f"/runs/{run}/exports/html").content
    )
    page.goto(saved.as_uri())
    page.click("#details summary")
    for chart in ("task-chart", "map", "confusion", "curves", "erasure"):
        expect(page.locator(f"#{chart} svg.highcharts-root")).to_be_visible()
    expect(page.locator("#map .highcharts-legend")).to_contain_text(LABELS[1])
    expect(page.locator("#classes")).to_contain_text(LABELS[0])
    assert fits_a_phone(page)


def test_comparing_from_a_result(page, site, runs, linspector, tmp_path):
    _, weak, strong = runs
    page.goto(f"/runs/{weak}/")
    page.click("#details summary")
    expect(page.locator("#detail-problem")).to_contain_text("has not shared")
    page.get_by_role("link", name="Compare").click()
    page.locator("[name=link]").nth(1).fill(f"{site.url}/runs/{strong}/")
    page.click("#compare")
    expect(page.locator(".headline")).to_contain_text("strong.vec is better")
    expect(page.locator("#difference-chart svg.highcharts-root")).to_be_visible()
    assert fits_a_phone(page)

    for run in (weak, strong):
        (tmp_path / run).write_bytes(site.client().call("GET", f"/runs/{run}/exports/json").content)
    done = linspector("compare", tmp_path / weak, tmp_path / strong, "--json", "-")
    (difference,) = json.loads(done.stdout)["differences"]
    expect(page.locator("#differences")).to_contain_text(f"{difference['difference']:+.3f}")


def test_the_page_lists_figures_that_anyone_with_the_link_can_download(site, runs):
    (_, run, _), visitor = runs, site.client()
    page = requests.get(f"{site.url}/runs/{run}/").text
    links = re.findall(r'href="([^"]*/figure\?[^"]*)"', page)
    images = [requests.get(site.url + html.unescape(link)) for link in links]
    assert [image.content[:4] for image in images] == [b"%PDF", b"<?xm", b"\x89PNG"]
    assert "linspector-tasks.pdf" in images[0].headers["Content-Disposition"]
    assert "It has: tasks" in visitor.call("GET", f"/runs/{run}/figure?name=layers").text
