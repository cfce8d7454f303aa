"""axe-core finds nothing serious on the pages around a result, and the keyboard does their jobs."""

import pytest
from playwright.sync_api import expect

from linspector_web.pages import manual
from tests.accessibility import serious_findings, tab_to, tables_that_scroll, unfold
from tests.browser import fits_a_phone, visit
from tests.site import Site

pytestmark = pytest.mark.slow
EXAMPLE = {"language": "de", "suite": "bundled", "model": {"example": True}}
START = """async (request) => {
    const { follow, startRun } = await import("/static/js/api.js");
    return (await follow((await startRun(request)).id, () => {})).url;
}"""


def run_of(page, **request):
    """The address of a run that this browser owns, once it has ended."""
    page.goto("/compare/")
    return page.evaluate(START, request)


def check(page, address=None, drawn=None):
    if address:
        page.goto(address)
    if drawn:
        page.wait_for_selector(drawn)
    unfold(page)
    assert not serious_findings(page), page.url
    assert fits_a_phone(page)
    page.set_viewport_size({"width": 1280, "height": 800})


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_result_is_renamed_exported_compared_and_deleted_by_keyboard(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    run_of(page, kind="probe", **EXAMPLE, tasks=["case"])
    address = run_of(page, kind="probe", **EXAMPLE, tasks=["case", "number", "tense"])
    page.goto(address)
    tab_to(page, "#details summary").press("Enter")
    check(page, drawn="#confusion svg")
    expect(page.locator("#questions")).to_contain_text("Which grammatical case")
    expect(page.locator("#questions")).to_contain_text("For example")
    page.on("dialog", lambda dialog: dialog.accept("Second try"))
    tab_to(page, "#copy").press("Enter")
    expect(page.locator("#copy")).to_have_text("Link copied")
    tab_to(page, "#rename").press("Enter")
    expect(page.locator("h1")).to_have_text("Second try")
    for form in ("json", "csv", "latex", "markdown", "methods", "html"):
        export = page.request.get(f"/api/v1{address[address.index('/runs') :]}exports/{form}")
        assert "Second try" in export.text(), form
    tab_to(page, ".menu summary").press("Enter")
    with page.expect_download() as download:
        tab_to(page, page.get_by_role("link", name="LaTeX")).press("Enter")
    assert "Second try" in download.value.path().read_text()
    page.keyboard.press("Escape")
    tab_to(page, page.get_by_role("link", name="strongest baseline", exact=True)).press("Enter")
    expect(page.locator(":target")).to_have_text("Strongest baseline")

    tab_to(page, page.get_by_role("link", name="Your runs")).press("Enter")
    check(page, drawn="[name=run]")
    expect(page.locator("tbody tr").first).to_contain_text("probe · German")
    for box in page.locator("[name=run]").all():
        tab_to(page, box).press("Space")
    tab_to(page, button(page, "Compare the ticked runs")).press("Enter")
    check(page, drawn="#sides fieldset")
    tab_to(page, "#compare").press("Enter")
    check(page, drawn="#difference-chart svg")
    tab_to(page, "#delete").press("Enter")
    expect(page.locator("h1")).to_have_text("Your runs")


def test_a_textcnns_page_explains_its_sets_and_works_by_keyboard(page, owner, tmp_path):
    labels = [f"a_long_label_that_differs_only_at_its_very_end_{number}" for number in range(12)]
    corpus = tmp_path / "corpus.tsv"
    rows = (f"{label}\tthe same few words and number{n}\n" for n in range(20) for label in labels)
    corpus.write_text("label\ttext\n" + "".join(rows))
    upload = owner.upload(corpus, "data")
    owner.report(run := owner.start(kind="textcnn", corpus=upload, kernels=4, epochs=2))
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": True})
    page.goto(f"/runs/{run}/")
    expect(page.locator("#sets")).to_contain_text("L1-3 is the first layer")
    more = page.locator("#chosen-units details").first
    expect(more.locator("summary")).to_have_text("8 more classes")
    tab_to(page, more.locator("summary")).press("Enter")
    assert more.inner_text().count("a_long_label") == 8
    cell = page.locator("#counts button:enabled").last
    tab_to(page, cell).press("Enter")
    expect(cell).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#pair-title")).to_contain_text("L1-3")
    tab_to(page, "#pair select").press("ArrowDown")
    expect(page.locator("#pair-title")).to_contain_text("L1-4")
    assert not tables_that_scroll(page)
    check(page, drawn="#graph svg")


def test_the_units_of_a_task_say_what_it_asks(page):
    check(page, run_of(page, kind="units", **EXAMPLE, task="word-length"), "#graph svg")
    expect(page.locator("#questions")).to_contain_text("a range of lengths")


def test_the_other_pages(page):
    failed = run_of(page, kind="probe", **EXAMPLE, tasks=["case"], layers=["no such layer"])
    check(page, failed, "text=The run failed")
    for address in ("/nothing/", "/manual/", "/manual/first-probe.md", "/tasks/?suite=bundled"):
        check(page, address)
    tab_to(page, "[name=language]").type("Finnish")
    tab_to(page, button(page, "Show")).press("Enter")
    expect(page.locator("h1")).to_have_text("Finnish tasks")


def test_each_page_of_the_manual(page):
    for each in manual.pages():
        check(page, f"/manual/{each.name}")
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")


def test_the_access_key(browser, tmp_path):
    with Site(tmp_path, LINSPECTOR_ACCESS_KEY="open") as site, visit(browser, site.url) as page:
        page.goto("/manual/")
        tab_to(page, "#key").type("shut\n")
        check(page, drawn="text=not the key")
        tab_to(page, "#key").type("open\n")
        expect(page.locator("h1")).to_have_text("Manual")
