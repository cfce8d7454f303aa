"""Real Chromium. A page fails its test if a script fails, or a request leaves the host."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.site import LAB_HOST, wait_until

PATIENCE_MS = 180_000
PHONE = {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def browser():
    # The shell is the same engine without the window around it, and opens pages in half the time.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    executable = os.environ.get("CHROMIUM") or installed
    if not executable:
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    if not (Path(__file__).parent.parent / "static/vendor").is_dir():
        pytest.skip("needs the pages' libraries: run `make assets`")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-quic", "--no-proxy-server"]
        mapped = f"--host-resolver-rules=MAP {LAB_HOST} 127.0.0.1"
        yield playwright.chromium.launch(executable_path=executable, args=[*quiet, mapped])


@contextmanager
def visit(browser, url, **options):
    """A page in a new browser profile, so a new owner."""
    faults = []
    context = browser.new_context(base_url=url, **options)
    context.set_default_timeout(PATIENCE_MS)
    local = (url, "blob:", "data:", "file:")
    context.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    try:
        yield context.new_page()
    finally:
        context.close()
    assert not faults, faults


@pytest.fixture
def page(browser, site):
    with visit(browser, site.url) as opened:
        yield opened


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    fits = f"document.documentElement.scrollWidth <= {PHONE['width']}"
    return wait_until(lambda: page.evaluate(fits), 30)  # charts redraw after a pause
