"""Links from a page's terms to their entries in docs/terms.md."""

import re
from functools import cache

from django.utils.html import format_html

from linspector_web.pages import manual

PAGE = "terms.md"
ADDRESS = f"{manual.ADDRESS}{PAGE}#"


@cache
def entries() -> dict[str, str]:
    """The HTML of each term's heading and text, by its anchor."""
    found = re.findall(r'<h3 id="([^"]+)">(.*?)(?=<h[23]|\Z)', manual.page(PAGE).html, re.DOTALL)
    return dict(found)


def term(text: str, heading: str = "") -> str:
    """`text` as a link to the entry `heading`, or else to its own. Without one, just the text."""
    anchor = manual.anchor_of(heading or text)
    if anchor not in entries():
        return text
    return format_html('<a class="term" href="{}{}">{}</a>', ADDRESS, anchor, text)


def with_own_glossary(page: str) -> str:
    """For a page with no site behind it: its terms lead to their entries, at its own end."""
    used = set(re.findall(rf'href="{re.escape(ADDRESS)}([^"]+)"', page))
    glossary = "".join(
        f'<h3 id="term-{anchor}">{re.sub(r"</?a( [^>]*)?>", "", entry)}'
        for anchor, entry in entries().items()
        if anchor in used
    )
    section = f'<section id="terms" class="panel manual"><h2>Terms</h2>{glossary}</section>'
    return page.replace(f'href="{ADDRESS}', 'href="#term-').replace("</main>", f"{section}</main>")
