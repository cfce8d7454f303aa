"""The manual on the site: its links, anchors and images, and the pages' links to its terms."""

import re
from html import unescape
from urllib.parse import unquote, urldefrag, urljoin

import pytest

from linspector_web.pages import manual, terms
from probing.comparison import GLOSSARY
from probing.exports.report_tables import LEAD
from probing.exports.scores import ANALYSES, BASELINES, MORE, SCORES
from probing.metrics import metrics
from probing.results import findings
from tests.conftest import ROOT

pytestmark = pytest.mark.django_db


def test_every_link_anchor_and_image_of_the_manual_is_served(client):
    addresses = ["/manual/", *(f"/manual/{page.name}" for page in manual.pages())]
    pages = {address: client.get(address).text for address in addresses}
    assert len(pages) == len(list(ROOT.glob("docs/*.md"))) + 1
    dead = []
    for address, html in pages.items():
        main = html[html.index("<main") : html.index("</main>")]
        assert not re.search(r"<\w+[^>]* style=|<script", main), address
        for link in re.findall(r'(?:href|src)="(?!https?:)([^"]+)"', main):
            target, anchor = urldefrag(urljoin(address, unescape(link)))
            if target not in pages and client.get(target).status_code != 200:
                dead.append((address, link))
            elif anchor and f'id="{unquote(anchor)}"' not in pages[target]:
                dead.append((address, f"#{anchor}"))
    assert not dead


def test_only_the_manuals_files_are_served(client):
    assert client.get("/manual/result.png")["Content-Type"] == "image/png"
    assert client.get("/manual/nginx.conf")["Content-Type"].startswith("text/plain")
    for name in ("nothing.md", "../README.md", "results"):
        assert client.get(f"/manual/{name}").status_code == 404


def test_every_term_of_a_page_has_its_entry(client):
    templates = "".join(path.read_text() for path in ROOT.glob("templates/**/*.html"))
    literals = re.findall(r'"([^"]+)"\|term(?::"([^"]+)")?', templates)
    columns = (*LEAD, *SCORES, *BASELINES, *MORE, *ANALYSES)
    used = {
        *(heading or text for text, heading in literals),
        *(column.title for column in columns if column.meaning),
        *(analysis.title for analysis in findings.ANALYSES.values()),
        *GLOSSARY,
        *metrics(),
        *("kernel", "dimension"),
    }
    assert len(literals) > 20
    page = client.get("/manual/terms.md").text
    for text in used:
        anchor = re.search(r'href="/manual/terms\.md#([^"]+)"', terms.term(text))
        assert anchor and f'id="{anchor[1]}"' in page, text
    assert terms.term("no such term") == "no such term"
