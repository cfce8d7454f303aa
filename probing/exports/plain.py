"""CSV, Markdown and a notebook's HTML. In each, names stay text."""

import csv
import io
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from probing.exports.table import TextTable


def csv_text(records: list[dict[str, Any]]) -> str:
    """Return `records` as CSV, with the keys of the first as its header."""
    text = io.StringIO()
    rows = [*map(list, records[:1]), *(record.values() for record in records)]
    csv.writer(text).writerows(map(_no_formula, row) for row in rows)
    return text.getvalue()


def _no_formula(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and re.match(r"[\s=+\-@]", cell) else cell


def markdown(sentences: list[str], table: TextTable) -> str:
    """Return `sentences` as a Markdown list, followed by `table`."""

    def text(value: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]|:(?=//)", r"\\\g<0>", " ".join(value.split()))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = (":--" if place < table.text_columns else "--:" for place in range(len(table.header)))
    head, *rows = (line(map(text, row)) for row in [table.header, *table.rows])
    remarks = (f"- {text(sentence)}" for sentence in sentences)
    return "\n".join([*remarks, "", text(table.caption), "", head, line(rule), *rows, ""])


def html(sentences: list[str], table: TextTable) -> str:
    """Return `sentences` as an HTML list, followed by `table`."""

    def each(tag: str, texts: Iterable[str]) -> str:
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

    rows = "".join(f"<tr>{each('td', row)}</tr>" for row in table.rows)
    return (
        f"<ul>{each('li', sentences)}</ul><table>{each('caption', [table.caption])}"
        f"<thead><tr>{each('th', table.header)}</tr></thead><tbody>{rows}</tbody></table>"
    )
