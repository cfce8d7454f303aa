"""Text with a separator between its cells, and lines that start with their label."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import dropwhile, islice
from sys import intern

from probing_data.errors import InputError
from probing_data.tables.table import (
    MAX_LINES,
    MAX_TITLE_ROWS,
    SAMPLE_ROWS,
    Table,
    are_sentences,
    column_name,
    filled_rows,
    most,
    sheet_rows,
    usual_width,
)
from probing_data.text import Text

_CELL_AT_START = re.compile(r'"|\S*[,;|]')
_QUOTED = re.compile(r'(?<![^\t,;|\n]) *+"(?>[^"\t]++|"")*+"(?= *+(?![^\t,;|\n]))')
_QUOTED_BETWEEN_TABS = re.compile(r'(?<![^\t\n])"(?![ \n])(?>[^"\t]++|"")*+"(?![^\t\n])')
_TREC = re.compile(r"([A-Z]+):[a-z]+(?=\s)")
_FASTTEXT = "__label__"


def parse_table(name: str, text: str, encoding: str = "utf-8") -> Table:
    separator = _separator(name, _sample(name, text))
    return Table(name, sheet_rows(name, _split(name, text, separator)), encoding)


def parse_labelled_lines(text: Text, names: Collection[str], fine_labels: bool) -> Table | None:
    """A table of labels and sentences, if a space is all that parts them. `names` head a table."""
    name, sample = text.name, [line.strip() for line in _sample(text.name, text.content)]
    numbered = enumerate(re.finditer(r".*\n?", text.content), 1)
    lines = ((line, content) for line, raw in numbered if (content := raw[0].strip()))
    if is_trec := most(sample, _TREC.match):
        below_title = dropwhile(
            lambda each: each[0] <= MAX_TITLE_ROWS and not _TREC.match(each[1]), lines
        )
        cells = (_trec_row(name, *each, fine_labels) for each in below_title)
    elif most(sample, re.compile(_FASTTEXT).match) or not _is_table(sample, names):
        cells = (_label_first_row(name, *each) for each in lines)
    else:
        return None
    rows, has_header = filled_rows(name, cells), False if is_trec else None
    return Table(name, rows, text.encoding, has_header, roles=("label", "text"))


def _sample(name: str, text: str) -> list[str]:
    """The first filled lines, with quoted cells emptied: they may hold separators and breaks."""
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{name} has over {MAX_LINES:,} lines. Use a part of it.")
    lines = _QUOTED.sub('"x"', text[:2_000_000]).split("\n")
    return list(islice(filter(re.compile(r"[^\s,;|]").search, lines), SAMPLE_ROWS))


def _separator(name: str, lines: list[str]) -> str:
    """The character that cuts most lines into the same number of cells."""
    if 2 * sum("\t" in line.strip() for line in lines) >= len(lines):
        return "\t"
    fits = {}
    for separator in ",;| ":
        cut = (re.sub('"[^"]*"', "x", line).rstrip(separator).split(separator) for line in lines)
        fits[separator] = usual_width(cells for cells in cut if len(cells) > 1)[1]
    best, second = sorted(",;|", key=fits.__getitem__, reverse=True)[:2]
    if 2 * fits[best] < len(lines):
        return " " if 2 * fits[" "] > len(lines) else "\t"
    if fits[best] == fits[second]:
        raise InputError(
            f"{name}: both '{best}' and '{second}' could separate the columns. "
            "Add a header row, or save the table with tabs between the columns."
        )
    return best


def _split(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Between tabs a quote is ordinary text, unless every quote is as a spreadsheet writes them.
    quoted = '"' in text and (separator in ",;|" or '"' not in _QUOTED_BETWEEN_TABS.sub("", text))
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # a quarter of a StringIO's size
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a cell has an unmatched quote or is far too long. "
            "Correct it, or save the table with tabs between the columns."
        ) from error


def _is_table(lines: list[str], names: Collection[str]) -> bool:
    """Sentences have commas too. In a table, a label or a column's name has one right beside it."""
    if most(lines, lambda line: "\t" in line or _CELL_AT_START.match(line)):
        return True
    for mark in ",;|":
        cut = [line.split(mark) for line in lines if mark in line]
        if 2 * len(cut) <= len(lines):
            continue
        is_regular = usual_width(cut)[1] > 0.9 * len(lines)
        inner = [*zip(*cut, strict=False)][1:] if is_regular else []
        columns = [[cells[-1] for cells in cut], *(each for each in inner if each[-1][:1] != " ")]
        if any(
            2 * len(set(cells)) <= max(4, len(cut)) for cells in columns if not are_sentences(cells)
        ):
            return True
        if mark in lines[0] and any(column_name(cell) in names for cell in cut[0]):
            return True
    return False


def _label_first_row(name: str, line: int, content: str) -> tuple[int, list[str]]:
    label, *sentence = content.split(maxsplit=1)
    if sentence and sentence[0].startswith(_FASTTEXT):
        raise InputError(f"{name}, line {line}: a sentence has several labels. Keep one.")
    return line, [intern(label.removeprefix(_FASTTEXT)), *sentence]


def _trec_row(name: str, line: int, content: str, fine: bool) -> tuple[int, list[str]]:
    if not (label := _TREC.match(content)):
        raise InputError(
            f"{name}, line {line}: expected a label such as NUM:date, then a question. "
            "Correct the line, or remove it."
        )
    return line, [intern(label[0 if fine else 1]), content[label.end() :]]
