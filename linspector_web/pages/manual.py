"""The manual, docs/*.md, as HTML. A page keeps its file's name, so its relative links hold."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from linspector_web.config import assets

FOLDER = assets.ROOT / "docs"
ADDRESS = "/manual/"
# As in the README's table. Any other page follows by its name.
ORDER = (
    *("first-probe", "results", "terms", "recipes", "minimal-pairs", "interventions", "studies"),
    *("formats", "models", "allennlp", "hardware", "tasks", "textcnn", "textcnn-findings"),
    *("method", "command", "library", "api", "self-hosting", "extending"),
)
MARKDOWN = MarkdownIt("js-default")  # with tables, and without raw HTML


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class ManualPage:
    name: str
    headings: list[Heading]
    html: SafeString

    @property
    def title(self) -> str:
        return self.headings[0].text


def anchor_of(heading: str) -> str:
    """As GitHub makes it, for which the manual's own links are written."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@cache
def files() -> dict[str, Path]:
    """All that may be served, by its address below the manual's."""
    found = sorted(path for path in FOLDER.rglob("*") if path.is_file())
    return {path.relative_to(FOLDER).as_posix(): path for path in found}


def pages() -> list[ManualPage]:
    names = dict.fromkeys([*(f"{name}.md" for name in ORDER), *files()])
    return [page(name) for name in names if name in files() and name.endswith(".md")]


@cache
def page(name: str) -> ManualPage:
    tokens = MARKDOWN.parse(files()[name].read_text(encoding="utf-8"))
    headings: list[Heading] = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            text = "".join(part.content for part in following.children or ())
            repeats = sum(each.text == text for each in headings)
            anchor = anchor_of(f"{text}-{repeats}" if repeats else text)
            token.attrSet("id", anchor)
            headings.append(Heading(int(token.tag[1]), text, anchor))
    return ManualPage(name, headings, to_html(tokens))


def to_html(tokens: list[Token]) -> SafeString:
    for token in tokens:
        # The Content-Security-Policy allows no inline style, which is how a column is aligned.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).replace("text-align:", "align-"))
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    # A browser would end a line between an option's hyphens and its name.
    html = re.sub(r"(?:(?<=<code>)|(?<= ))--[a-z-]+", r'<span class="option">\g<0></span>', html)
    # What may scroll sideways must be within reach of the keyboard.
    return mark_safe(re.sub(r"<(pre|table)>", r'<\1 tabindex="0">', html))
