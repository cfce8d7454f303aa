"""Each form's jobs by keyboard alone, with nothing that axe-core calls serious on the way."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.accessibility import serious_findings, tab_to, unfold
from tests.browser import fits_a_phone
from tests.linspector_web.test_flow import MODEL, OWN
from tests.probing.textcnn.planted import planted_corpus, planted_training, write_corpus

pytestmark = pytest.mark.slow


@pytest.fixture
def model(tmp_path):
    planted_training().save_model(path := tmp_path / "cnn.safetensors")
    return path


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "things.txt", planted_corpus())


def go_to(page, selector):
    expect(page.locator(selector)).to_be_enabled()
    return tab_to(page, selector)


def choose_files(page, selector, *files):
    with page.expect_file_chooser() as chooser:
        go_to(page, selector).press("Enter")
    chooser.value.set_files(files)


def choose_another_language(page):
    go_to(page, "[name=language]").press("ArrowDown")
    go_to(page, "[name=other]").type("Toy")


def check_and_start(page):
    expect(page.locator("#start")).to_be_enabled()
    unfold(page)
    assert not serious_findings(page)
    assert fits_a_phone(page)
    go_to(page, "#start").press("Enter")
    page.wait_for_url("**/runs/*/")


def open_textcnn(page, mode):
    page.goto("/textcnn/")
    expect(page.locator("#start-reason")).to_have_text("Choose a corpus.")
    keyboard = go_to(page, "[name=mode]:checked")
    for _ in range(["train", "corpus", "task"].index(mode)):
        keyboard.press("ArrowDown")


def test_probing_some_layers_on_own_tasks_and_starting_again(page, task, model, tmp_path):
    page.goto("/")
    expect(page.locator("#model-waits")).to_have_text("Choose a language.")
    assert not serious_findings(page)
    choose_another_language(page)
    choose_files(page, OWN, task, shutil.copy(task, tmp_path / "hue.tsv"))
    go_to(page, "#own-tasks [value=hue]").press("Space")
    go_to(page, "[name=hub]").type("not a name\n")
    expect(page.locator("#model-problem")).to_be_visible()
    assert not serious_findings(page)
    choose_files(page, MODEL, model)
    expect(page.locator("#layers")).to_be_visible()
    go_to(page, "#no-layer-tree").press("Enter")
    go_to(page, "#layer-tree [value=embedding]").press("Space")
    check_and_start(page)

    expect(page.locator("h1")).to_have_text("The run failed")  # it knows none of these words
    assert not serious_findings(page)
    go_to(page, "#actions a").press("Enter")
    expect(page.locator("#layer-tree :checked")).to_have_count(1)
    expect(page.locator("#own-tasks :checked")).to_have_count(1)


def test_training(page, corpus):
    open_textcnn(page, "train")
    choose_files(page, "#corpus-file input", corpus)
    go_to(page, "#options summary").press("Enter")
    go_to(page, "[name=kernels]").type("1")
    expect(page.locator(".field-problem")).to_be_visible()
    assert not serious_findings(page)
    page.keyboard.press("Backspace")
    page.keyboard.type("2\t1")
    check_and_start(page)
    expect(page.locator("#graph svg")).to_be_visible()


def test_explaining_a_classifier(page, corpus, model):
    open_textcnn(page, "corpus")
    choose_files(page, "#corpus-file input", corpus)
    choose_files(page, MODEL, model)
    check_and_start(page)
    expect(page.locator("#graph svg")).to_be_visible()


def test_explaining_a_layer(page, task, vectors):
    open_textcnn(page, "task")
    choose_another_language(page)
    choose_files(page, "#units-task input", task)
    choose_files(page, MODEL, vectors)
    check_and_start(page)
    expect(page.locator("#labels h2")).to_have_text("Dimensions by label")
