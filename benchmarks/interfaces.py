"""Timing a case through each interface. The site's clocks start when the last upload has ended."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import Browser, sync_playwright

from benchmarks.case import Case
from benchmarks.measure import LINSPECTOR, OUT, Timing, time_process
from tests.site import Site

POLL_SECONDS = 0.2  # asking more often would take the processor from the run


@dataclass(frozen=True)
class Visit:
    seconds: float  # from the user's last step, such as choosing the file, to the result
    after_upload: float
    sent_bytes: int


@contextmanager
def chromium() -> Iterator[Browser]:
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
    quiet = ["--disable-background-networking", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=quiet)


def time_library(case: Case, site: Site) -> Timing:
    return time_process([sys.executable, "-c", case.library, OUT])


def time_command(case: Case, site: Site) -> Timing:
    return time_process([*LINSPECTOR, *case.command])


def time_api(case: Case, site: Site) -> Timing:
    owner = site.client()
    request = case.request(owner)
    started = time.perf_counter()
    run = owner.start(**request)
    while owner.state(run)["status"] in ("queued", "running"):
        time.sleep(POLL_SECONDS)
    owner.report(run)
    return Timing(time.perf_counter() - started)


def time_page(case: Case, site: Site) -> Timing:
    return Timing(visit(case, site).after_upload)


def visit(case: Case, site: Site, megabits: float = 0) -> Visit:
    """Do `case` in the page of `site`, on a line of `megabits` a second; 0 is unlimited."""
    uploads: dict[str, tuple[float, int]] = {}

    def note(response):
        if response.request.method == "PATCH":
            uploads[response.url] = time.perf_counter(), int(response.headers["upload-offset"])

    with chromium() as browser:
        page = browser.new_page(base_url=site.url, bypass_csp=True)  # for wait_for_function
        page.set_default_timeout(1_800_000)
        page.on("response", note)
        if megabits:
            rate = megabits * 1e6 / 8
            line = {"latency": 20, "uploadThroughput": rate, "downloadThroughput": rate}
            session = page.context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", {"offline": False, **line})
        case.steps(page)
        acted = time.perf_counter()
        # A locator would look only twice a second.
        page.wait_for_function("seen => document.querySelector(seen)", arg=case.result, polling=25)
        ended = time.perf_counter()
    last = max([acted, *(moment for moment, _ in uploads.values())])
    return Visit(ended - acted, ended - last, sum(size for _, size in uploads.values()))


INTERFACES = {"library": time_library, "command": time_command, "api": time_api, "page": time_page}
