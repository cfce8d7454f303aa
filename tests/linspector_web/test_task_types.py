"""Sentences, numbers and syntax, from the start page to their result."""

import numpy as np
import pytest
from playwright.sync_api import expect

import probing
import probing_data
from tests.browser import fits_a_phone
from tests.linspector_web.test_column_menus import report_of
from tests.linspector_web.test_flow import MODEL, OWN, bring_own_task, finish
from tests.samples import write_vectors


@pytest.mark.slow
def test_sentences_and_numbers_in_a_sifted_file_score_as_in_the_library(page, tmp_path):
    rows = np.random.default_rng(0).integers(600, size=(400, 4))
    lines = [f"{' '.join(f'word{n}' for n in row)}.,{np.mean(row % 3 == 0):.2f}\n" for row in rows]
    (table := tmp_path / "share.csv").write_text("".join(["text,label\n", *lines]))
    vectors = write_vectors(tmp_path / "large.vec", filler=150_000)
    bring_own_task(page, table)
    expect(page.locator("#chat-template")).to_be_visible()
    sizes = []
    page.on("request", lambda sent: sizes.append(int(sent.headers.get("upload-length", 0))))
    page.set_input_files(MODEL, vectors)
    finish(page)
    assert sum(sizes) < 1_000_000
    (expected,) = probing.probe(vectors, "Toy", task_dirs=[table]).scores
    assert report_of(page)["scores"][0]["spearman"] == expected.value > 0.8
    page.click("#details summary")
    expect(page.locator("#predictions svg.highcharts-root")).to_be_visible()
    page.get_by_text("Download ▾").click()
    expect(page.get_by_role("link", name="The fitted probes")).to_be_visible()
    assert fits_a_phone(page)


@pytest.mark.slow
def test_a_treebank_keeps_its_splits(page, shared, tmp_path):
    files = sorted((shared / "corpora/ud").glob("lt_hse-*"))
    page.goto("/")
    expect(page.locator("#language option[value=de]")).to_be_attached()
    page.select_option("#language", "other")
    page.fill("[name=other]", "Lithuanian")
    page.check("[name=contextual]")
    page.set_input_files(OWN, files)
    expect(page.locator("#own-tasks")).to_contain_text("Tree depth")
    expect(page.locator("#chat-template")).to_be_hidden()
    (vectors := tmp_path / "lt.vec").write_text("ir 1 0\nkad 0 1\nyra 1 1\n")
    page.set_input_files(MODEL, vectors)
    finish(page)
    report = report_of(page)
    built = probing_data.build_tasks(files, contextual=True, keep_splits=True).tasks
    assert [task["checksum"] for task in report["tasks"]] == [task.checksum for task in built]
    assert "--contextual --seed" in report["command"]
