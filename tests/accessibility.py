"""What every page must pass: axe-core in light and dark, and use by keyboard alone."""

from pathlib import Path

import pytest

AXE = Path(__file__).parent.parent / "node_modules/axe-core/axe.min.js"
MOST_TAB_STOPS = 400

# The themes differ only in colours.
RULES = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}
FINDINGS = """async (rules) =>
    (await axe.run({ preload: false, resultTypes: ["violations"], ...rules }))
    .violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
"""
UNFOLD = """() => document.querySelectorAll("details:not(.menu)").forEach((d) => (d.open = true))"""
SCROLLING = """() => [...document.querySelectorAll("table")]
    .filter((table) => table.offsetWidth > table.parentElement.clientWidth + 1)
    .map((table) => table.id || table.textContent.slice(0, 80))"""


def unfold(page):
    """Opens every panel."""
    page.evaluate(UNFOLD)


def serious_findings(page):
    """What axe-core calls serious or critical on the page as it stands, in both themes."""
    if not AXE.exists():
        pytest.skip("needs axe-core: run `make lint`")
    page.evaluate(AXE.read_text())  # a script element would break the Content-Security-Policy
    found = []
    for theme, rules in RULES.items():
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")  # no colour is still fading
        page.wait_for_selector(f"html[data-bs-theme={theme}]", state="attached")
        found += [f"{theme}, {finding}" for finding in page.evaluate(FINDINGS, rules)]
    return found


def tab_to(page, target):
    """Presses Tab until `target`, a selector or a locator, has the focus. Returns the keyboard."""
    target = page.locator(target) if isinstance(target, str) else target
    node = target.element_handle()
    for _ in range(MOST_TAB_STOPS):
        if node.evaluate("node => node === document.activeElement"):
            return page.keyboard
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def tables_that_scroll(page):
    """The visible tables that are wider than their place, in a window of 1280 px."""
    page.set_viewport_size({"width": 1280, "height": 800})
    return page.evaluate(SCROLLING)
