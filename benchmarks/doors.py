"""Timing a probe through the site: by the HTTP API, and by the page in Chromium."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.site import Site


@dataclass(frozen=True)
class PageTiming:
    seconds: float  # from choosing the file to the chart
    after_upload: float
    sent_bytes: int


def time_api(site: Site, request: dict, files: list[Path] = ()) -> float:
    """The seconds from the end of the upload to the report."""
    owner = site.client()
    model = {"model": {"uploads": [owner.upload(file) for file in files]}} if files else {}
    started = time.perf_counter()
    owner.report(owner.start(**request, **model))
    return time.perf_counter() - started


def time_page(site: Site, vectors: Path, language: str, suite: str, megabits=0) -> PageTiming:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page()
        page.set_default_timeout(1_800_000)
        page.goto(site.url)
        page.select_option("#language", language)
        page.check(f"[name=suite][value={suite}]")
        page.wait_for_selector("#model-step:not([disabled])")
        if megabits:
            rate = megabits * 1e6 / 8
            line = {"latency": 20, "uploadThroughput": rate, "downloadThroughput": rate}
            session = page.context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", {"offline": False, **line})
        arrivals = {}

        def note(response):
            if response.request.method == "PATCH":
                arrivals[response.url] = time.perf_counter(), int(response.headers["upload-offset"])

        page.on("response", note)
        started = time.perf_counter()
        page.set_input_files("#model-files input", vectors)
        page.wait_for_url("**/runs/*/", wait_until="commit")
        while not _has_chart(page):
            pass
        ended = time.perf_counter()
    moments, sizes = zip(*arrivals.values(), strict=True)
    return PageTiming(ended - started, ended - max(moments), sum(sizes))


def _has_chart(page) -> bool:
    """Playwright's own waits look only twice a second."""
    page.wait_for_timeout(25)
    try:
        return page.locator("#task-chart svg").count() > 0
    except Exception as error:
        if "context was destroyed" in str(error):
            return False
        raise
