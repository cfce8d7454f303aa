"""Lists of words: one a line, or a column of a table."""

import re
from pathlib import Path

from probing_data.bulk import in_bulk
from probing_data.errors import InputError
from probing_data.tables.columns import Columns
from probing_data.tables.files import as_table, read_one
from probing_data.tables.layout import Layout
from probing_data.tables.table import SAMPLE_ROWS, most
from probing_data.text import Text

WORD_COLUMNS = ("word", "words", "token", "tokens", "form", "text", "name", "label")


def word_columns(layout: Layout) -> list[int]:
    """The columns that may hold the words, the likeliest first."""
    # A vocabulary has each word once, though perhaps in several letter cases. Tags come oftener.
    varied = [at for at in layout.free if not layout.repeats(at, 4)]
    named = [at for name in WORD_COLUMNS for at in layout.named([name]) if at in varied]
    return named[:1] or [at for at in varied if not layout.is_numeric(at)]


@in_bulk()
def read_words(path: Path, columns: Columns) -> tuple[list[str], str]:
    """The words in order, and for a table the line that says how it was read."""
    if columns.chosen.keys() & {"second_word", "index", "head"}:
        raise InputError("A list has single words. Name only their column, with --text-column.")
    file = read_one(path)
    if isinstance(file, Text) and not columns.chosen:
        lines = [word for line in file.content.split("\n") if (word := line.strip(" \t"))]
        first = lines[:SAMPLE_ROWS]  # a few words are commas, but each row of a table has one
        if len(first) < 2 or not most(first, re.compile("[\t;,]").search):
            return lines, ""
    layout = Layout(as_table(file), {*WORD_COLUMNS, *columns.names})
    layout.choose(columns)
    layout.give("text", layout.named(WORD_COLUMNS[:4])[:1] or word_columns(layout))
    return layout.texts("word"), layout.describe("a word")
