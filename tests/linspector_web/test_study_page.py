"""A study's result, as the one file that needs no site."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from linspector_web.pages.standalone import standalone_page
from probing.studies.gather import gather
from tests.accessibility import serious_findings, tab_to, tables_that_scroll, unfold
from tests.browser import fits_a_phone, visit
from tests.probing.studies.simulated import large_reports, large_study, uneven_study

MARKUP = "<img src=x onerror=alert(1)>&amp;"


@pytest.fixture
def show(browser, tmp_path):
    with visit(browser, tmp_path.as_uri()) as page:

        def open_page(study):
            (path := tmp_path / "result.html").write_text(standalone_page(study), encoding="utf-8")
            page.goto(path.as_uri())
            return page

        yield open_page


def rows_of(page, place):
    """The words in each row of the tables there."""
    rows = "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"
    return page.locator(f"{place} tbody tr").evaluate_all(rows)


def test_the_page_shows_the_studys_numbers(show):
    page = show(study := uneven_study())
    ranking = rows_of(page, ".ranking")
    assert [(row[0], row[1], row[5]) for row in ranking] == [
        ("1", "large", "small"),
        ("1", "small", "large"),
        ("3", "vectors", "none"),
    ]
    assert [row[2] for row in ranking] == [f"{each.mean:.0%}" for each in study.ranking]
    heads = page.locator("#scores-0 thead th").all_inner_texts()
    assert heads == ["Indo-European", "Uralic", "German", "Spanish", "Russian", "Finnish"]
    assert rows_of(page, "#scores-0") == [
        ["large", "0.820", "–", "0.730", "0.790"],
        ["small", "0.817", "–", "✕", "0.787"],
        ["vectors", "0.620", "–", "0.530", "0.590"],
        ["Baseline", "0.500", "–", "0.500", "0.500"],
    ]
    assert page.locator("#scores-0 .best").all_inner_texts() == ["0.820", "0.730", "0.790"]
    assert page.locator("#scores-0 .tied").all_inner_texts() == ["0.817", "0.787"]


def test_cells_open_by_keyboard_and_say_why_they_have_no_score(show):
    page = show(uneven_study())
    keyboard = tab_to(page, "#scores-0-0-0")
    for moves, says in [
        ([], "Accuracy 0.820 (95% interval 0.795 to 0.843) at hidden.12."),
        (["ArrowRight"], "Skipped: there is no such task for Spanish."),
        (["ArrowRight", "ArrowDown"], "Failed. It ran out of memory."),
    ]:
        for key in moves:
            keyboard.press(key)
        expect(page.locator("#scores-0 .readout")).to_contain_text(says)
        keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text(says)
        keyboard.press("Escape")
    keyboard.press("Tab")
    expect(page.locator("#scores-0 :focus")).to_have_count(0)
    assert "Not finished" in page.get_attribute("#scores-1 table .pending", "aria-label")
    links = page.locator("main a").evaluate_all("all => all.map((a) => a.getAttribute('href'))")
    assert all(page.locator(link).count() == 1 for link in set(links) if "highcharts" not in link)


def test_profiles_lie_on_relative_depth_and_transfer_has_its_baseline(show):
    page = show(uneven_study())
    ends = """() => Highcharts.charts.find((chart) => chart?.renderTo.id === "profiles-0").series
        .map(({name, points}) => [name, points.length, points.at(-1).x, points.at(-1).y])"""
    assert page.evaluate(ends) == [
        ["large", 13, 1, 0.805],  # over German and Finnish, since small has no Russian
        ["small", 5, 1, 0.802],
        ["vectors", 2, 1, 0.605],
        ["Baseline", 2, 1, 0.5],
    ]
    page.select_option("#profile-language-0", "Russian")
    assert [line[3] for line in page.evaluate(ends)] == [0.73, 0.53, 0.5]

    assert rows_of(page, "#transfer-0")[0] == ["German", "0.800\n0.400", "0.350\n0.400"]
    expect(page.locator("#unaligned-0")).to_be_hidden()
    page.select_option("#transfer-model-0", "vectors")
    expect(page.locator("#unaligned-0")).to_be_visible()


def test_names_stay_text_and_the_page_is_accessible(show):
    study = uneven_study((MARKUP, "small", "x" * 150))
    tasks = [replace(task, name=MARKUP + task.id) for task in study.tasks]
    page = show(replace(study, tasks=tuple(tasks)))
    unfold(page)
    page.click("#scores-0-0-0")
    expect(page.locator("#cell-title")).to_have_text(f"{MARKUP}, German, {MARKUP}case")
    page.keyboard.press("Escape")
    expect(page.locator("#profiles-0 .highcharts-legend-item").first).to_have_text(MARKUP)
    assert not page.locator("main img").count()
    assert not serious_findings(page)
    assert not tables_that_scroll(page)
    assert fits_a_phone(page)


@pytest.mark.parametrize(("models", "languages"), [(2, 14), (2, 15), (2, 28), (13, 1), (27, 1)])
def test_no_table_scrolls_sideways(show, models, languages):
    page = show(study := large_study(models=models, languages=languages, tasks=2, layers=2))
    unfold(page)
    expect(page.locator("#profiles-1 svg")).to_be_visible()
    assert page.locator("#overview :is(.best, .tied, .plain)").count() >= len(study.runs)
    assert not tables_that_scroll(page)


def test_minimal_pairs_speak_of_no_probe(show):
    study = gather(large_reports(models=2, languages=1, tasks=3, layers=1))
    page = show(replace(study, of_pairs=True))
    assert len(rows_of(page, "#overview")) == 3
    shown = " ".join(page.locator("#ranking, section:has(#overview)").all_inner_texts())
    assert "grammatical sentence" in shown
    assert "probe" not in shown
    assert "layer" not in shown
