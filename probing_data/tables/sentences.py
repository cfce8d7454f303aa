"""Lists without labels: of sentences, or of words in their sentences."""

import re
from pathlib import Path

from probing_data.bulk import in_bulk
from probing_data.errors import InputError
from probing_data.tables.columns import Columns
from probing_data.tables.examples import tidy_cell
from probing_data.tables.files import as_table, read_one
from probing_data.tables.layout import Layout
from probing_data.tables.table import SAMPLE_ROWS, Table, column, most
from probing_data.task import InSentence, tokens_of
from probing_data.text import Text

SENTENCE_COLUMNS = ("sentence", "text")
LABEL_FIRST = re.compile(r"([01]|__label__\S+) +\S")
MIN_LABELLED = 5  # fewer lines may all start with 0 or 1 by chance
TABLE_SUFFIXES = {".csv", ".tsv"}


@in_bulk()
def read_sentences(path: Path, columns: Columns) -> tuple[list[str], str]:
    """The sentences in order, and for a table the line that says how it was read."""
    if columns.chosen.keys() & {"second_word", "index", "head"}:
        raise InputError("For words in their sentences, give the table as --words.")
    file = read_one(path)
    is_table = columns.chosen or TABLE_SUFFIXES.intersection(map(str.lower, path.suffixes))
    if isinstance(file, Text) and not is_table:
        lines = [sentence for line in file.content.split("\n") if (sentence := line.strip())]
        if not lines or not most(lines[:SAMPLE_ROWS], re.compile("\t").search):
            return _without_labels(path, lines)
    layout = _layout(file, columns)
    return _sentences(layout), layout.describe("a sentence")


@in_bulk()
def read_words_in_sentences(path: Path, columns: Columns) -> tuple[list[InSentence], str] | None:
    """None unless an index column is chosen, or the header has `sentence` and `index`."""
    file = read_one(path)
    start = file.content.partition("\n")[0] if isinstance(file, Text) else " ".join(file.rows[0][1])
    has_header = {"sentence", "index"} <= set(re.findall(r"\w+", start.lower()))
    if not (has_header or "index" in columns.chosen):
        return None
    layout = _layout(file, columns)
    layout.give("index", layout.named(["index"]))
    if "index" not in layout.roles:
        raise layout.ask("it is not clear which column has the words' indices.", "index")
    words = []
    cells = zip(_sentences(layout), column(layout.body, layout.roles["index"]), strict=True)
    for (line, _), (cell, index) in zip(layout.body, cells, strict=True):
        count = len(tokens_of(sentence := tidy_cell(cell)))
        if not (re.fullmatch("[0-9]{1,9}", index) and int(index) < count):
            problem = f"the index must be from 0 to {count - 1}, for the tokens between spaces."
            raise layout.table.error(line, problem)
        words.append(InSentence(sentence, int(index)))
    return words, layout.describe("a word in a sentence")


def _without_labels(path: Path, lines: list[str]) -> tuple[list[str], str]:
    """A task's own file may be given, and the model must not be shown the answers."""
    if len(lines) >= MIN_LABELLED and all(map(LABEL_FIRST.match, lines)):
        how_read = f"{path.name}: {len(lines):,} lines; ignored the label that each starts with."
        return [line.split(maxsplit=1)[1] for line in lines], how_read
    return lines, ""


def _layout(file: Table | Text, columns: Columns) -> Layout:
    layout = Layout(as_table(file), {*SENTENCE_COLUMNS, "index", *columns.names})
    layout.choose(columns)
    return layout


def _sentences(layout: Layout) -> list[str]:
    layout.give("text", layout.named(SENTENCE_COLUMNS))
    layout.give("text", [at for at in layout.free if not layout.is_numeric(at)])
    return layout.texts("sentence")
