"""Each form asks about an unclear table, and its run reads the table as the user chose."""

import pytest
import requests
from playwright.sync_api import expect

from tests.browser import fits_a_phone
from tests.linspector_web.test_flow import MODEL, OWN, finish
from tests.linspector_web.test_own_names import open_with_tasks
from tests.probing.textcnn.planted import planted_corpus
from tests.probing_data.samples import write
from tests.samples import LABELS, write_vectors

pytestmark = pytest.mark.slow
MARKUP = "<img src=x>"
ROWS = [(f"{MARKUP}{n}", f"word{n}", LABELS[n % 3]) for n in range(600)]


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "colours.csv", [("Stamm", "Wort", "Farbe"), *ROWS], ",")


def choose(chooser, *roles):
    for number, role in enumerate(roles, 1):
        chooser.get_by_label(f"Role of column {number}").select_option(role)
    chooser.get_by_role("button", name="Use these columns").press("Enter")


def report_of(page):
    return page.request.get(page.url.replace("/runs/", "/api/v1/runs/") + "report").json()


def test_the_start_page_asks_and_the_answer_reaches_the_sieve(page, table, tmp_path):
    open_with_tasks(page)
    page.set_input_files(OWN, table)
    chooser = page.locator("#own-columns")
    expect(chooser.get_by_role("alert")).to_contain_text("not clear what 'Wort' is for")
    expect(chooser.locator("tbody td").first).to_have_text(f"{MARKUP}0")
    expect(page.locator(MODEL)).to_be_disabled()
    assert fits_a_phone(page)
    choose(chooser, "text", "text", "label")
    expect(chooser.get_by_role("status")).to_contain_text("for exactly one column")
    choose(chooser, "", "text", "label")
    expect(chooser).to_contain_text("text from 'Wort', label from 'Farbe'")
    page.reload()
    expect(chooser).to_contain_text("ignored 'Stamm'")

    sizes = []
    page.on("request", lambda sent: sizes.append(int(sent.headers.get("upload-length", 0))))
    page.set_input_files(MODEL, write_vectors(tmp_path / "large.vec", filler=150_000))
    finish(page)
    assert 0 < sum(sizes) < 1_000_000
    assert report_of(page)["scores"][0]["coverage"] == 1


def test_a_corpus_that_was_clear_can_be_read_otherwise(page, tmp_path):
    corpus = planted_corpus(90)
    rows = [
        (*row, "ab"[len(row[0]) % 2]) for row in zip(corpus.sentences, corpus.labels, strict=True)
    ]
    path = write(tmp_path / "c.tsv", [("text", "Thema", "label"), *rows])
    page.goto("/textcnn/")
    page.set_input_files("#corpus-file input", path)
    chooser = page.locator("#corpus-columns")
    expect(chooser).to_contain_text("label from 'label'")
    chooser.locator("summary").press("Enter")
    chooser.get_by_label("Role of column 3").select_option("")
    expect(page.locator("#start")).to_be_disabled()
    choose(chooser, "text", "label", "")
    expect(chooser).to_contain_text("label from 'Thema'")
    assert fits_a_phone(page)
    page.click("#options summary")
    for name in ("kernels", "epochs"):
        page.fill(f"[name={name}]", "2")
    page.click("#start")
    expect(page.get_by_text("label from 'Thema'; 3 classes")).to_be_visible()
    expect(page.locator("#labels h2")).to_be_visible()
    assert report_of(page)["labels"] == sorted(set(corpus.labels))
    for address in (page.url, page.url.replace("/runs/", "/api/v1/runs/") + "report"):
        public = requests.get(address, timeout=30)
        assert (public.ok, "Thema" in public.text) == (True, False)


def test_the_units_form_asks_and_a_choice_can_be_undone(page, table, vectors):
    page.goto("/textcnn/")
    page.check("[name=mode][value=task]")
    page.select_option("[name=language]", "de")
    page.click("#own summary")
    page.set_input_files("#units-task input", table)
    chooser = page.locator("#task-columns")
    choose(chooser, "", "text", "label")
    expect(chooser.get_by_role("alert")).to_be_hidden()
    chooser.get_by_role("button", name="Undo my choice").click()
    expect(chooser.get_by_role("alert")).to_be_visible()
    choose(chooser, "", "text", "label")
    page.set_input_files("#model-files input[type=file]", vectors)
    page.click("#start")
    expect(page.locator("#labels h2")).to_have_text("Dimensions by label")
    assert "text from 'Wort'" in report_of(page)["how_read"][0]
