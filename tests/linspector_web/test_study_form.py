"""Starting a study in the browser, watching it fill in, and adding to it."""

import re
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from probing_data.example import EXAMPLE_VECTORS
from tests.accessibility import serious_findings, tab_to, unfold
from tests.browser import fits_a_phone, visit
from tests.linspector_web.test_choices import request_of
from tests.samples import write_task, write_vectors
from tests.site import wait_until

pytestmark = pytest.mark.slow
SETTINGS = {"LINSPECTOR_VECTOR_RUNS": "1"}
EXAMPLE = {
    "kind": "probe",
    "language": "de",
    "suite": "bundled",
    "tasks": ["case"],
    "model": {"example": True},
}
API = """async ([name, ...given]) => {
    const from = document.querySelector("script[type=module]").src.replace(/js\\/.*/, "js/api.js");
    await (await import(from))[name](...given, ...(name === "complete" ? [() => {}] : []));
}"""
STUDY = re.compile(r"/runs/[-0-9a-f]+/$")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def reason(page):
    return expect(page.locator("#start-reason"))


def wait_for_the_end(page):
    expect(page.locator("#study:not([data-open])")).to_be_visible()


def test_the_form_says_what_is_missing_and_what_will_run_and_keeps_it(page):
    page.goto("/study/")
    reason(page).to_have_text("Tick at least one language.")
    tab_to(page, "[name=suite]:checked")
    page.check("[name=suite][value=bundled]")
    for code in ("de", "en"):
        tab_to(page, f"[name=languages][value={code}]").press("Space")
    reason(page).to_have_text("Give at least one model.")
    tab_to(page, "#uploaded > summary").press("Enter")
    page.set_input_files("#model-1-model-files input", EXAMPLE_VECTORS)
    tab_to(page, "[name=model-1-name]").type("<b>Mine</b>")
    tab_to(page, "[name=transfer]").press("Space")
    page.uncheck("[name=tasks][value=tense]")
    expect(page.locator("#plan")).to_contain_text("1 model (<b>Mine</b>), 2 languages")
    expect(page.locator("#plan")).to_contain_text("Skipped: there is no task case for en.")
    before = request_of(page, "study")
    assert (before["languages"], before["transfer"]) == (["en", "de"], True)
    assert "case" in before["tasks"]
    assert "tense" not in before["tasks"]

    page.reload()
    assert request_of(page, "study") == before
    expect(page.locator("[name=model-1-name]")).to_be_visible()
    unfold(page)
    assert not serious_findings(page)
    assert fits_a_phone(page)


def test_hub_names_are_read_as_people_paste_them(page):
    page.goto("/study/")
    read = """async (text) => (await import(new URL("hub-list.js",
        document.querySelector("script[type=module]").src))).hubModels(text)"""
    for text in ("a/b\r\n\nc/d", "a/b, c/d,", "a/b c/d", "['a/b', \"c/d\"]", "- `a/b`\n2. c/d"):
        assert [each["hub"] for each in page.evaluate(read, text)] == ["a/b", "c/d"]
    assert page.evaluate(read, "Our best = a/b\nhttps://huggingface.co/c/d?library=x") == [
        {"name": "Our best", "hub": "a/b"},
        {"name": "", "hub": "https://huggingface.co/c/d?library=x"},
    ]


def test_a_study_is_checked_fills_in_and_gets_another_model(browser, page, site, tmp_path):
    tasks = [write_task(tmp_path / f"colour_{code}.tsv") for code in ("de", "fi")]
    family = [write_vectors(tmp_path / f"toy.{code}.vec") for code in ("de", "fi")]
    page.goto("/study/")
    page.fill("[name=other_languages]", "German, fi")
    page.click("#no-tasks")
    unfold(page)
    page.set_input_files("#own-files input", tasks)
    page.set_input_files("#family-files input", family[0])
    page.fill("[name=family_name]", "toy")
    page.fill("[name=layers]", "hidden.7")
    expect(page.locator("#plan-problem")).to_contain_text("There is no file for Finnish")
    expect(page.locator("#plan-problem")).to_contain_text("hidden.7")
    reason(page).to_have_text("Correct what is listed above.")
    page.fill("[name=layers]", "")
    page.set_input_files("#family-files input", family[1])
    expect(page.locator("#plan")).to_contain_text("2 cells: 1 model (toy)")
    tab_to(page, "#start").press("Enter")
    page.wait_for_url(STUDY)
    wait_for_the_end(page)
    address = page.url
    expect(page.locator("#scores-0 a")).to_have_count(2)

    tab_to(page, page.get_by_role("link", name="Add a model")).press("Enter")
    reason(page).to_have_text("Give a model, or tick a language.")
    unfold(page)
    page.set_input_files(
        "#model-1-model-files input", write_vectors(tmp_path / "weak.vec", signal=0)
    )
    reason(page).to_have_text("Add the files of your own tasks.")
    page.set_input_files("#own-files input", tasks)
    expect(page.locator("#start")).to_be_enabled()
    assert not serious_findings(page)
    tab_to(page, "#start").press("Enter")
    page.wait_for_url(address)
    page.evaluate("window.wasNotReloaded = true")
    page.evaluate("document.getElementById('scores-0-0-0').focus()")  # it may be replaced any time
    wait_for_the_end(page)
    expect(page.locator("#scores-0 a")).to_have_count(4)
    expect(page.locator(".ranking tbody th")).to_have_text(["toy", "weak.vec"])
    expect(page.locator("#scores-0-0-0")).to_be_focused()
    assert page.evaluate("window.wasNotReloaded")

    page.keyboard.press("ArrowDown")
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    expect(page.locator(".eyebrow")).to_contain_text("Finnish")
    expect(page.locator("#rename, #delete")).to_have_count(0)
    with visit(browser, site.url) as stranger:
        stranger.goto(page.url)
        assert address.removeprefix(site.url) not in stranger.content()
        stranger.goto(address)
        expect(stranger.locator("#scores-0 a")).to_have_count(4)
        expect(stranger.get_by_text("Add a model")).to_have_count(0)
    page.get_by_role("link", name="Back to the study").click()
    page.wait_for_url(address)
    page.goto("/runs/")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_runs_are_gathered_and_an_addition_is_cancelled_and_goes_on(browser, embedded):
    with visit(browser, embedded.url) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto("/study/")
        for _ in range(2):
            page.evaluate(API, ["complete", EXAMPLE])
        page.goto("/runs/")
        for box in page.locator("[name=run]").all():
            tab_to(page, box).press("Space")
        tab_to(page, "#gather").press("Enter")
        expect(page.locator("#plan-problem")).to_contain_text("Two results of a model called")
        tab_to(page, page.locator("#flow input").first).type("Renamed")
        expect(page.locator("#start")).to_be_enabled()
        assert not serious_findings(page)
        tab_to(page, "#start").press("Enter")
        wait_for_the_end(page)
        expect(page.locator(".ranking tbody td:first-child")).to_have_text(["1", "1"])

        tab_to(page, ".menu summary").press("Enter")
        assert not serious_findings(page)
        with page.expect_download() as download:
            tab_to(page, page.get_by_role("link", name="Ranking as SVG")).press("Enter")
        assert "<svg" in download.value.path().read_text()

        more = {"models": [{"name": name, "example": True} for name in "ab"]}
        study, other = page.get_attribute("#actions", "data-id"), embedded.client()
        _, in_the_only_slot = embedded.hold(lambda: other.start(**EXAMPLE))
        page.evaluate(API, ["call", "POST", f"/runs/{study}/additions", more])
        wait_until(lambda: other.state(study)["status"] == "running")
        page.reload()
        tab_to(page, "#cancel").press("Enter")
        expect(page.locator("#gaps h2")).to_have_text("The study was cancelled")
        expect(page.locator("#progress")).to_be_hidden()
        expect(page.locator("#overview table .failed")).to_have_count(2)
        in_the_only_slot.resume()
        tab_to(page, "#retry").press("Enter")
        expect(page.locator(".ranking tbody tr")).to_have_count(4)


def test_hundreds_of_figures_are_one_menu(browser):
    figures = {f"heatmap-{number}": SimpleNamespace(title=f"<{number}>") for number in range(300)}
    context = {"run": {"id": uuid4()}, "figures": figures.items(), "image_formats": ["pdf", "svg"]}
    with visit(browser, "about:") as page:
        page.set_content(render_to_string("result/downloads.html", context))
        page.click("summary")
        page.select_option("#figure-name", "<299>")
        sent = "(button) => String(new URLSearchParams(new FormData(button.form, button)))"
        assert button(page, "SVG").evaluate(sent) == "name=heatmap-299&format=svg"
        expect(page.locator("a, button")).to_have_count(2)


def test_a_study_of_minimal_pairs(page, lab):
    page.goto("/study/")
    page.check("[name=suite][value=pairs]")
    page.check("[name=languages][value=en]")
    reason(page).to_have_text("Tick some of BLiMP, or add files of pairs.")
    page.set_input_files("#pair-files input", lab / "mine.csv")
    page.click("#uploaded > summary")
    page.click("#another-model")
    for place, name in enumerate(("model", "step-10"), 1):
        page.set_input_files(f"#model-{place}-model-files input", lab / f"{name}.zip")
    page.click("#start")
    wait_for_the_end(page)
    expect(page.locator(".eyebrow")).to_have_text("Study of minimal pairs")
    expect(page.locator("#overview a")).to_have_count(2)
    page.locator("#overview a").first.click()
    expect(page.get_by_role("link", name="Back to the study")).to_be_visible()
