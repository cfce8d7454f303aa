"""Highcharts' credit is on each chart: in the page, in the saved page and in a download."""

from playwright.sync_api import expect

from tests.samples import probe_request


def test_every_chart_carries_the_credit(page, owner, vectors, task, tmp_path):
    owner.report(run := owner.start(**probe_request(owner, vectors, task)))
    (saved := tmp_path / "r.html").write_bytes(
        owner.call("GET", f"/runs/{run}/exports/html").content
    )
    for address in (f"/runs/{run}/", saved.as_uri()):
        page.goto(address)
        chart = page.locator("#task-chart")
        expect(chart.locator(".highcharts-credits")).to_be_visible()
        chart.locator(".highcharts-contextbutton").click()
        with page.expect_download() as download:
            chart.get_by_text("Download SVG").click()
        assert ">Highcharts.com<" in download.value.path().read_text()
