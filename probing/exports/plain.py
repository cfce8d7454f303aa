"""CSV, Markdown and a notebook's HTML. In each, names stay text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from probing.exports.table import TextTable
from probing.results.wording import Finding


def csv_text(records: list[dict[str, Any]]) -> str:
    """Return `records` as CSV, with the keys of the first as its header."""
    text = io.StringIO()
    rows = [*map(list, records[:1]), *(record.values() for record in records)]
    csv.writer(text).writerows(map(_no_formula, row) for row in rows)
    return text.getvalue()


def _no_formula(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and re.match(r"[\s=+\-@]", cell) else cell


def markdown(
    sentences: list[str], tables: Sequence[TextTable], findings: Sequence[Finding] = ()
) -> str:
    """Return `sentences` as a Markdown list, followed by `tables` and `findings`."""
    blocks = [_list(sentences)]
    for table in tables:
        rule = [":--" if table.is_text(place) else "--:" for place in range(len(table.header))]
        head, *rows = (map(_text, row) for row in [table.header, *table.rows])
        lines = (f"| {' | '.join(cells)} |" for cells in [head, rule, *rows])
        blocks += [_text(table.caption), "\n".join(lines)]
    for each in findings:
        blocks += [f"**{each.title}.** {_text(each.asks)} {_text(each.good)}", _list(each.shows)]
    return "\n\n".join(blocks) + "\n"


def _text(value: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]|:(?=//)", r"\\\g<0>", " ".join(value.split()))


def _list(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_text(sentence)}" for sentence in sentences)


def html(sentences: list[str], tables: Sequence[TextTable]) -> str:
    """Return `sentences` as an HTML list, followed by `tables`."""

    def each(tag: str, texts: Iterable[str]) -> str:
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

    def tabled(table: TextTable) -> str:
        rows = "".join(f"<tr>{each('td', row)}</tr>" for row in table.rows)
        return (
            f"<table>{each('caption', [table.caption])}"
            f"<thead><tr>{each('th', table.header)}</tr></thead><tbody>{rows}</tbody></table>"
        )

    return f"<ul>{each('li', sentences)}</ul>{''.join(map(tabled, tables))}"
