"""The forms and result pages of minimal pairs and interventions, in the browser."""

import json

import pytest
from playwright.sync_api import expect

import probing
from linspector_web.pages.standalone import standalone_page
from tests.accessibility import serious_findings, tab_to, tables_that_scroll, unfold
from tests.browser import fits_a_phone, visit
from tests.linspector_web.language_models import ROWS
from tests.linspector_web.test_choices import request_of
from tests.probing.sources.hub import mock
from tests.probing.sources.neural import tiny
from tests.site import Site

pytestmark = pytest.mark.slow
PAIRS, MODEL = "#pair-files input", "#model-files input"


def choose_by_keyboard(page, field, path):
    with page.expect_file_chooser() as chooser:
        tab_to(page, field).press("Enter")
    chooser.value.set_files(path)


def start_by_keyboard(page):
    expect(page.locator("#start")).to_be_enabled()
    tab_to(page, "#start").press("Enter")
    expect(page.locator(".headline")).to_be_visible()


def assert_usable(page):
    unfold(page)
    assert not serious_findings(page)
    assert not tables_that_scroll(page)
    assert fits_a_phone(page)


def test_a_treebank_is_scored_and_compared_by_keyboard(browser, site, page, lab):
    page.goto("/pairs/")
    expect(page.locator("#model-waits")).to_have_text("Choose where the pairs come from.")
    tab_to(page, "[value=blimp]").press("ArrowRight")
    choose_by_keyboard(page, PAIRS, lab / "xx.conllu")
    expect(page.locator("#pairs-notes")).to_contain_text("gender")
    assert page.locator("#shown-pairs strong").first.inner_text().strip() in ("is.", "are.")
    with page.expect_download() as download:
        tab_to(page, "#pairs-download").press("Enter")
    rows = len(download.value.path().read_text().splitlines()) - 1
    expect(page.locator("#pairs-count")).to_have_text(f"{rows} pairs")
    choose_by_keyboard(page, MODEL, lab / "model.zip")
    tab_to(page, "#checkpoints > summary").press("Enter")
    choose_by_keyboard(page, "#checkpoint-files input", lab / "step-10.zip")
    expect(page.locator("#model-status")).to_contain_text("step-10")
    assert_usable(page)

    start_by_keyboard(page)
    expected = probing.score_pairs(
        lab / "model.zip", lab / "xx.conllu", checkpoints=[lab / "step-10.zip"]
    )
    expect(page.locator(".headline li")).to_have_text(expected.summary())
    for chart in ("sets", "checkpoints"):
        expect(page.locator(f"#{chart}-chart .highcharts-point").first).to_be_attached()
    assert_usable(page)

    page.goto("/runs/")
    expect(page.locator("tbody")).to_contain_text("model.zip minimal pairs")
    tab_to(page, "[name=run]").press("Space")
    tab_to(page, page.get_by_role("button", name="Compare")).press("Enter")
    expect(page.locator("#sides fieldset")).to_have_count(2)
    first, second = page.locator("#sides fieldset").all()
    second.locator("[name=yours]").select_option(index=1)
    first.locator("[name=checkpoint]").select_option(expected.checkpoints[0].name)
    tab_to(page, "#compare").press("Enter")
    expect(page.locator(".headline")).to_contain_text("is better on Agreement in number")
    assert not {"layer", "probe"} & set(page.locator("main").inner_text().lower().split())
    assert_usable(page)


def test_a_table_asks_for_its_columns_and_the_form_keeps_its_choices(page, lab, tmp_path):
    rows = [("a", "b", "distance"), *((bad, good, "2") for good, bad, _ in ROWS)]
    (table := tmp_path / "odd.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    page.goto("/pairs/")
    page.check("[value=table]")
    page.set_input_files(PAIRS, table)
    expect(page.locator("[data-part=question]")).to_contain_text("which columns")
    expect(page.locator(MODEL)).to_be_disabled()
    for menu, role in zip(
        page.locator("#pair-columns select").all(), ["bad", "good"], strict=False
    ):
        menu.select_option(role)
    page.click("[data-part=use]")
    expect(page.locator("#shown-pairs td").first).to_have_text(ROWS[0][0])

    page.set_input_files(MODEL, lab / "encoder.zip")
    expect(page.locator("#model-problem")).to_contain_text("head")
    expect(page.locator("#start-reason")).to_contain_text("The model cannot be used")
    page.set_input_files(MODEL, lab / "model.zip")
    page.click("#options > summary")
    page.fill("[name=seed]", "7")
    chosen = request_of(page, "pairs", field="language")
    assert (chosen["seed"], chosen["good_column"], chosen["ignore_columns"]) == (7, "b", [])
    expect(page.locator("[data-field=language] .field-problem")).to_have_text("Not now.")
    page.reload()
    assert request_of(page, "pairs") == chosen


def test_blimps_sets_are_chosen_by_phenomenon(page):
    asked = []

    def answer(route):
        asked.append(route.request.post_data_json)
        route.fulfill(status=422, json={"detail": "BLiMP cannot be had."})

    page.route("**/api/v1/runs", answer)
    page.goto("/pairs/")
    page.check("[value=blimp]")
    expect(page.locator("#pairs-problem")).to_contain_text("BLiMP cannot be had.")
    page.click("#blimp > summary")
    page.click("#no-blimp-sets")
    expect(page.locator("#model-waits")).to_contain_text("Tick at least one")
    page.check("[value=anaphor_agreement]")
    expect(page.locator("#pairs-problem")).to_be_visible()
    sets = ["anaphor_gender_agreement", "anaphor_number_agreement"]
    assert [each["tasks"] for each in asked] == [[], sets]
    page.reload()
    expect(page.locator("#blimp-sets [name]:checked")).to_have_count(2)
    expect(page.locator("[value=anaphor_agreement]")).to_be_checked()
    page.click("#blimp > summary")
    expect(page.locator("#blimp > summary")).to_contain_text("2 of 67 sets")
    assert_usable(page)


def test_an_intervention_by_keyboard(browser, site, page, lab):
    page.goto("/intervene/")
    choose_by_keyboard(page, PAIRS, lab / "xx.conllu")
    expect(page.locator("#shown-pairs td").first).to_contain_text("the [")
    choose_by_keyboard(page, MODEL, lab / "model.zip")
    tab_to(page, "[value='hidden.3']").press("Space")
    page.check("[value=gender]")
    expect(page.locator("#pairs-problem")).to_contain_text("gender")
    expect(page.locator("#start-reason")).to_contain_text("The pairs cannot be used")
    page.check("[value=number]")
    expect(page.locator("#start")).to_be_enabled()
    assert_usable(page)

    start_by_keyboard(page)
    layers = ["hidden.0", "hidden.1", "hidden.2"]
    expected = probing.intervene(lab / "model.zip", lab / "xx.conllu", layers=layers)
    expect(page.locator(".headline li")).to_have_text(expected.summary())
    expect(page.locator("#layer-chart .highcharts-legend-item")).to_have_count(3)
    expect(page.locator("#sentences tbody th").first).to_have_text(expected.examples[0].marked())
    assert_usable(page)
    with visit(browser, site.url) as stranger:
        stranger.goto(page.url)
        expect(stranger.locator("#examples")).to_contain_text("have not been shared")


def test_saved_pages_draw_their_charts_and_keep_text_as_text(page, lab, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    rows = [
        {"sentence_good": f"{good} {markup}", "sentence_bad": f"{bad} {markup}", "phenomenon": kind}
        for good, bad, kind in ROWS
    ]
    model = tiny.build("gpt2")
    results = {
        "phenomenon": probing.score_pairs(model, {markup: rows, "second": rows}),
        "layer": probing.intervene(lab / "model", lab / "xx.conllu", max_pairs=10),
    }
    for chart, result in reversed(results.items()):
        (saved := tmp_path / f"{chart}.html").write_text(standalone_page(result))
        page.goto(saved.as_uri())
        expect(page.locator(f"#{chart}-chart .highcharts-point").first).to_be_attached()
        assert not page.locator("main img").count()
    page.select_option("#failed-set", "second")
    expect(page.locator("#failures-1")).to_be_hidden()
    expect(page.locator("#failures-2 tbody th").first).to_contain_text(markup)


def test_the_examples_run_and_say_when_the_hub_is_out_of_reach(browser, tmp_path):
    tiny.save(tmp_path / "model", "gpt2")
    with mock.serving({"main": tmp_path / "model"}) as hub:
        hub.models = ["distilbert/distilgpt2"]
        environment = {"HF_ENDPOINT": hub.address, "HF_HOME": str(tmp_path / "cache")}
        with (
            Site(tmp_path / "home", HF_HUB_OFFLINE="0", **environment) as site,
            visit(browser, site.url) as page,
        ):
            hub.verify_request = lambda *_: False  # it drops every connection
            page.goto("/intervene/")
            page.click("#example")
            expect(page.get_by_role("alert").first).to_contain_text("Hub cannot be reached")
            del hub.verify_request
            page.get_by_role("link", name="Start again").click()
            page.wait_for_url("**/intervene/")
            for kind in ("intervene", "pairs"):
                page.goto(f"/{kind}/")
                page.click("#example")
                expect(page.locator(".alert-warning").first).to_contain_text("made up")
                public = site.client().report(page.url.split("/")[-2])
                assert "The " in json.dumps(public.get("examples") or public["failures"])
