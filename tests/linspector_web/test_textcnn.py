import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import requests
from playwright.sync_api import expect

from probing.units.explain import explain_units
from tests.browser import fits_a_phone, visit
from tests.probing.textcnn.planted import KEYWORDS, planted_corpus, planted_training, write_corpus

GRAPH = """() => Highcharts.charts.find((chart) => chart?.renderTo.id === "graph")
    .series.map((series) => series.options.data)"""


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "things.txt", planted_corpus())


def quotes_text(content):
    """Whether it holds a label or a telling word of the corpus."""
    return bool(re.search(rf"\b({'|'.join([*KEYWORDS, *KEYWORDS.values()])})\b", content))


def test_a_corpus_stays_private_until_its_owner_shares_it(site, owner, corpus):
    upload = owner.upload(corpus, "data")
    run = owner.start(kind="textcnn", corpus=upload, kernels=4, dimensions=8, epochs=2)
    assert owner.report(run)["training"]["rows"]["test"] > 0
    assert owner.call("HEAD", f"/uploads/{upload}").status_code == 404
    assert b"linspector-textcnn" in owner.call("GET", f"/runs/{run}/artifact").content[:60]

    def visitor(path):
        return requests.get(f"{owner.url}/runs/{run}/{path}", timeout=30)

    public = [visitor(path) for path in ("report", "details/set-0", "details/unit-5-3")]
    public.append(requests.get(f"{site.url}/runs/{run}/", timeout=30))
    assert all(answer.ok and not quotes_text(answer.text) for answer in public)
    assert (visitor("details/text-0").status_code, visitor("artifact").status_code) == (403, 401)
    named, numbered = (each["sets"][0]["counts"] for each in (owner.report(run), public[0].json()))
    places = {f"label {number}": label for number, label in enumerate(sorted(KEYWORDS), 1)}
    assert {places.get(label, label): count for label, count in numbered.items()} == named
    quotes = owner.call("GET", f"/runs/{run}/details/text-5").json()["units"]
    tops = [unit["top"] for unit in owner.report(run)["sets"][5]["units"]]
    assert [[each["text"] for each in top] for top in tops] == [
        [each["text"] for each in top] for top in quotes
    ]
    assert quotes_text(str(quotes))
    assert set(public[0].json()["layers"][0]["confirmed"]) == set(places)
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": True})
    assert visitor("report").json() == owner.report(run)
    assert quotes_text(visitor("details/text-0").text)


def test_an_own_task_is_private_too(owner, vectors, task):
    model, table = {"uploads": [owner.upload(vectors)]}, [owner.upload(task, "data")]
    run = owner.start(kind="units", model=model, language="de", own_task=table)
    (layer,) = owner.report(run)["sets"]
    assert layer["units"][0]["top"][0]["text"]
    public = requests.get(f"{owner.url}/runs/{run}/report", timeout=30)
    assert (public.ok, "green" in public.text) == (True, False)
    assert "text" not in public.json()["sets"][0]["units"][0]["top"][0]
    assert requests.get(f"{owner.url}/runs/{run}/details/text-0", timeout=30).status_code == 403


def test_the_example_needs_no_upload_and_hides_nothing(owner):
    report = owner.report(owner.start(kind="textcnn", example=True, kernels=2, epochs=1))
    assert report["labels"] == ["animal", "food", "person", "place"]
    assert report["sets"][0]["units"][0]["top"][0]["text"]


@pytest.mark.parametrize(
    "body",
    [
        {"kind": "textcnn"},
        {"kind": "textcnn", "example": True, "kernels": 10_000},
        {"kind": "units", "model": {"example": True}, "language": "de"},
        {"kind": "units", "model": {"example": True}, "language": "de", "task": "cheese"},
    ],
)
def test_an_incomplete_request_is_refused_at_once(owner, body):
    assert owner.call("POST", "/runs", json=body).status_code == 422


@pytest.mark.slow
def test_training_in_the_page_and_following_its_links(page, browser, site, corpus, tmp_path):
    page.goto("/textcnn/")
    (faulty := tmp_path / "faulty.txt").write_text(corpus.read_text() + "fruit\n")
    page.set_input_files("#corpus-file input", faulty)
    expect(page.locator("#corpus-problem")).to_contain_text("faulty.txt, line 601")
    page.set_input_files("#corpus-file input", corpus)
    expect(page.locator("#corpus-preview")).to_contain_text("600 rows, 3 labels")
    (vectors := tmp_path / "start.vec").write_text("quince 1 0 2 1\nbismuth 0 3 1 2\nw1 2 1 0 0\n")
    page.set_input_files("#model-files input[type=file]", vectors)
    expect(page.locator("#model-status")).to_contain_text("start.vec")
    page.click("#options summary")
    for name, value in {"kernels": "8", "epochs": "8", "apart": "0.3", "linked": "0.2"}.items():
        page.fill(f"[name={name}]", value)
    page.click("#start")
    expect(page.locator("#training-chart svg")).to_have_count(2)
    expect(page.locator("#confirmed")).to_contain_text("keep it on rows not trained on")
    expect(page.locator("#removal-chart svg")).to_be_visible()
    expect(page.locator(".facts")).to_contain_text("in 4 dimensions, starting from start.vec")
    with page.expect_download() as download:
        page.click("text=Download the model")
    assert download.value.suggested_filename == "things-textcnn.safetensors"

    cell = page.locator("#counts [data-label=river] button:enabled").last
    cell.press("Enter")
    expect(page.locator("#chosen-title")).to_contain_text("river in L2")
    expect(page.locator("#chosen-units")).to_contain_text("orinoco")
    expect(page.locator("#bridge-units .unit")).to_have_count(3)
    page.click("#bridge [name=next]")
    expect(page.locator("#bridge [name=number]")).to_have_value("2")
    page.click("#bridge-links button >> nth=0")
    assert fits_a_phone(page)

    with visit(browser, site.url) as visitor:
        visitor.goto(page.url)
        expect(visitor.locator("#text-withheld")).to_be_visible()
        expect(visitor.locator("#graph svg")).to_be_visible()
        expect(visitor.locator("#pair-title")).to_have_text(page.inner_text("#pair-title"))
        expect(visitor.locator("#chosen-units .tag").first).to_have_text(re.compile(r"label \d"))
        assert not quotes_text(visitor.content())


def test_graphs_lie_beside_the_database_and_go_with_their_run(site, owner, corpus):
    upload = owner.upload(corpus, "data")
    owner.report(run := owner.start(kind="textcnn", corpus=upload, kernels=4, epochs=1))
    assert owner.call("GET", f"/runs/{run}/details/unit-0-3").json()["values"]
    assert owner.call("GET", f"/runs/{run}/details/unit-0-4").status_code == 404
    with closing(sqlite3.connect(site.home / "linspector.sqlite3")) as database:
        query = "SELECT name FROM linspector_web_detail WHERE run_id = ?"
        names = [name for (name,) in database.execute(query, [run.replace("-", "")])]
    assert {name.split("-")[0] for name in names} == {"set", "text"}
    assert (file := site.home / f"details/{run}.zip").exists()
    owner.call("DELETE", f"/runs/{run}")
    assert not file.exists()


def test_a_heatmap_cell_opens_the_graph_that_the_library_gives(page, corpus, tmp_path):
    planted_training().save_model(model := tmp_path / "saved.safetensors")
    explained = explain_units(model, corpus)["L1-3"]
    held = []  # so that the files are chosen before the form is ready for them
    page.route("**/catalogue", lambda route: held.append(route))
    with page.expect_request("**/catalogue"):
        page.goto("/textcnn/")
    page.check("[name=mode][value=corpus]")
    page.set_input_files("#corpus-file input", corpus)
    page.set_input_files("#model-files input[type=file]", model)
    held[0].continue_()
    page.click("#start")
    expect(page.locator("#graph svg")).to_be_visible()

    cell = page.locator("#heatmap").bounding_box()["width"] / 12
    page.click("#heatmap", position={"x": 7.5 * cell, "y": 2.5 * cell})
    page.keyboard.press("ArrowDown")
    first, second = explained.order[3], explained.order[7]
    expect(page.locator("#graph")).to_have_attribute("data-pair", f"{first},{second}")
    expect(page.locator("#pair-title")).to_contain_text(
        f"{explained.correlation[first, second]:.3f}"
    )
    shown, exact = np.array(page.evaluate(GRAPH)), explained.graph(first, second)
    half_step = explained.kept.values.max() / 500
    np.testing.assert_allclose(shown[1], exact[1], atol=half_step)
    # Values that share a stored step may change places within their slice.
    ours, theirs = (np.sort(values[0].reshape(3, -1)) for values in (shown, exact))
    np.testing.assert_allclose(ours, theirs, atol=half_step)


def test_a_layer_on_a_task_in_the_page(page, vectors, task):
    page.goto("/textcnn/")
    page.check("[name=mode][value=task]")
    page.select_option("[name=language]", "de")
    expect(page.locator("[name=task] [value='bundled/case']")).to_have_count(1)
    page.click("#own summary")
    page.set_input_files("#units-task input", task)
    page.set_input_files("#model-files input[type=file]", vectors)
    page.click("#start")
    expect(page.locator("#labels h2")).to_have_text("Dimensions by label")
    expect(page.locator("#pair-units mark")).to_have_count(10)
