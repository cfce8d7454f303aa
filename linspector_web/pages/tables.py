"""A `TextTable` on a page. Columns that would not fit side by side go on in a table below."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from linspector_web.runs.page import RowLayer
from probing.exports.table import TextTable

PANEL_WIDTH = 108  # in digits, in a window of 1280 px
PADDING = 2
LONG = 13  # a longer word may break anywhere; results.css leaves it as much room


class Block(NamedTuple):
    head: SafeString
    body: SafeString


def blocks(table: TextTable, layers: Sequence[RowLayer] = ()) -> list[Block]:
    """Not in a template, which takes ten times as long over the cells of a large run."""
    marks = list(map(_mark, layers)) or [""] * len(table.rows)
    found = []
    for part in table.split(_fits):
        is_text = list(map(part.is_text, range(len(part.header))))
        head = (
            _cell("th", ' scope="col"', *each) for each in zip(part.header, is_text, strict=True)
        )
        body = (_row(row, is_text, mark) for row, mark in zip(part.rows, marks, strict=True))
        found.append(Block(mark_safe("".join(head)), mark_safe("\n".join(body))))
    return found


def _fits(table: TextTable) -> bool:
    def least_width(place: int) -> int:
        heading = min(max(map(len, table.header[place].split()), default=0), LONG) + 1
        longest = max((len(row[place]) for row in table.rows), default=0)
        return max(heading, min(longest, LONG) if table.is_text(place) else longest) + PADDING

    return sum(map(least_width, range(len(table.header)))) <= PANEL_WIDTH


def _mark(layer: RowLayer) -> str:
    return format_html(
        ' data-layer="{}" {}', layer.name, "data-best" if layer.is_best else "hidden"
    )


def _row(cells: list[str], is_text: list[bool], mark: str) -> str:
    others = (
        _cell("td", "", cell, True) if text else f"<td>{escape(cell)}</td>"
        for cell, text in zip(cells[1:], is_text[1:], strict=True)
    )
    first = _cell("th", ' scope="row"', cells[0], True)
    return f"<tr{mark}>{first}{''.join(others)}</tr>"


def _cell(tag: str, attributes: str, content: str, is_text: bool) -> str:
    """A long name breaks after its dots and slashes where it can."""
    classes, html = ["text"] if is_text else [], str(escape(content))
    if max(map(len, content.split()), default=0) > LONG:
        classes.append("long")
        html = re.sub(r"[._/]", r"\g<0><wbr>", html)
    return f'<{tag}{attributes} class="{" ".join(classes)}">{html}</{tag}>'
