"""A result with long names, epochs and every analysis stays readable."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import probing
from linspector_web.pages.standalone import standalone_page
from tests.accessibility import serious_findings, tab_to, tables_that_scroll, unfold
from tests.browser import fits_a_phone, visit
from tests.probing.crowded import EPOCHS, LABELS, LAYERS, TASKS, crowded_report

CHART = "Highcharts.charts.find((chart) => chart?.renderTo.id === '{}')"
DEAD_LINKS = """() => [...document.querySelectorAll("a[href]")].map((a) => a.getAttribute("href"))
    .filter((href) => !document.getElementById(href.slice(1)))"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Erasing the first task raises the second's score, by less than is printed."""
    report = crowded_report(tmp_path_factory.mktemp("crowded"))
    itself, other, *rest = report.erasure
    hardly = replace(other, accuracy=report.score(other.task).value + 0.0001)
    return replace(report, erasure=(itself, hardly, *rest))


@pytest.fixture
def show(browser, tmp_path):
    saved = tmp_path / "r.html"
    with visit(browser, saved.as_uri()) as page:

        def open_page(result):
            saved.write_text(standalone_page(result))
            page.goto(saved.as_uri())
            page.wait_for_selector("#task-chart svg")
            return page

        yield open_page


def test_the_page_explains_itself_and_fits(show, report):
    page = show(report)
    for finding in report.findings():
        section = page.locator(f"#analysis-{finding.analysis}")
        for sentence in (finding.asks, finding.good, *finding.shows):
            expect(section.get_by_text(sentence)).to_be_visible()
        expect(page.locator(".headline")).to_contain_text(finding.gist)
    lead = ["Task", "Layer", "Accuracy", "95% interval", "Strongest baseline"]
    assert page.locator("#scores thead th").all_text_contents()[:5] == lead
    expect(page.locator("#scores")).to_contain_text("Random weights")
    expect(page.locator("#questions")).to_contain_text("Which of 2 classes does the pair of words")

    unfold(page)
    expect(page.locator("#detail-example")).to_contain_text("Possession by")
    for chart in ("task-chart", "epoch-chart", "curves", "erasure", "map", "confusion"):
        caption = page.locator(f"#{chart} .highcharts-caption")
        expect(caption).to_contain_text(report.score(TASKS[0]).layer[:40])
    assert not tables_that_scroll(page)
    assert set(EPOCHS) <= set(page.locator("#checkpoints th").all_text_contents())
    assert not re.search(r"[-−]0\.0+\b", page.inner_text("main"))
    assert page.locator("a.term").count() > 30
    assert not page.evaluate(DEAD_LINKS)
    assert not serious_findings(page)
    assert fits_a_phone(page)


def test_heatmaps_have_a_legend_a_fitting_scale_and_distinct_names(show, report):
    page = show(report)
    scale = page.evaluate(f"[{CHART.format('heatmap')}.colorAxis[0]].map((a) => [a.min, a.max])")
    values = [[report.score(task, layer).value for layer in LAYERS] for task in TASKS]
    assert scale[0] == pytest.approx([min(min(each) - max(each) for each in values), 0])
    expect(page.locator("#heatmap .highcharts-legend")).to_contain_text("the task's highest")
    for width in (1280, 375):
        page.set_viewport_size({"width": width, "height": 800})
        page.reload()
        page.click("#details summary")
        axes = [("heatmap", "y", LAYERS), ("heatmap", "x", TASKS), ("confusion", "y", LABELS)]
        for chart, axis, names in [*axes, ("layer-chart", "x", LAYERS)]:
            labels = page.locator(f"#{chart} .highcharts-{axis}axis-labels text")
            expect(labels).to_have_count(len(names))
            assert len(set(labels.all_text_contents())) == len(names)
        legend = page.locator("#layer-chart .highcharts-legend-item text").all_text_contents()
        assert len(set(legend)) == len(TASKS)


def test_a_chart_is_downloaded_by_keyboard_with_only_what_it_draws(show, report):
    page = show(report)
    tab_to(page, "#layer").press("ArrowDown")
    expect(page.locator("#scores tbody tr:visible").first).to_contain_text(LAYERS[0])
    keyboard = tab_to(page, page.locator("#task-chart").get_by_role("button", name="context menu"))
    keyboard.press("Enter")
    with page.expect_download() as download:
        keyboard.press("Enter")
    image = download.value.path().read_text()
    assert ("Random weights" in image, "Layer: " in image) == (True, True)
    assert ("line-through" in image, "Word lookup" in image) == (False, False)


def test_a_comparison_fits_and_names_its_layers(show, report):
    page = show(probing.compare(report, layers=LAYERS))
    unfold(page)
    expect(page.locator("#questions dt")).to_have_text(TASKS)
    expect(page.locator("#difference-chart .highcharts-caption")).to_contain_text("Layer of")
    assert not tables_that_scroll(page)
    assert not page.evaluate(DEAD_LINKS)
    assert not serious_findings(page)
    assert fits_a_phone(page)
