"""Telling the forms of a corpus apart: JSON, lines that start with a label, and tables."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from sys import intern

from probing_data.corpus.columns import Columns, Labelled, find_header, rows_of_table
from probing_data.errors import InputError
from probing_data.tables import MAX_TITLE_ROWS, SAMPLE_ROWS, Table, parse_table, read_table
from probing_data.text import read_text
from probing_data.workbook import is_workbook

_TREC = re.compile(r"([A-Z]+):[a-z]+(?=\s)")
_RECORD = re.compile(r'(?:(?<![^,;|\n])"(?:[^"]++|"")*+"(?![^,;|\n])|.)++')
_JSON = re.compile(r'(\s*\[)?\s*\{\s*"')
_JSON_VALUE = re.compile(r"[^\s,\[\]]")
_FASTTEXT = "__label__"
_SEPARATORS = "\t,;|"


def labelled_rows(path: Path, columns: Columns) -> tuple[list[Labelled], bool]:
    """The rows, and whether a title or header of unknown wording may be among the first."""
    if is_workbook(path):
        return _table_rows(read_table(path), columns)
    name, text = path.name, read_text(path)
    sample = [content for _, content in islice(_lines(text), SAMPLE_ROWS)]

    def most(test: Callable[[str], object]) -> bool:
        return 2 * sum(1 for content in sample if test(content)) > len(sample)

    if _JSON.match(text) or most(_JSON.match):
        return rows_of_table(_json_table(name, text), 0, columns), False
    if most(_TREC.match):
        return _trec_rows(name, text, columns.fine_labels), False
    if most(re.compile(_FASTTEXT).match) or not _is_table(sample, most):
        return _line_rows(name, text), True
    if '"' in text and "\t" not in sample[0]:
        text = _RECORD.sub(_on_one_line, text)
    return _table_rows(parse_table(name, text), columns)


def _table_rows(table: Table, columns: Columns) -> tuple[list[Labelled], bool]:
    header = find_header(table, columns)
    return rows_of_table(table, header, columns), header is None


def _on_one_line(record: re.Match[str]) -> str:
    """Line breaks in most cells would hide the separator. Blank lines keep the lines' numbers."""
    return record[0].replace("\n", " ") + "\n" * record[0].count("\n")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for line, raw in enumerate(re.finditer(r".*\n?", text), 1):
        if content := raw[0].strip():
            yield line, content


def _is_table(sample: list[str], most: Callable[[Callable[[str], object]], bool]) -> bool:
    """Sentences have commas too. In a table, a label has one right beside it."""
    if most(lambda content: "\t" in content):
        return True
    first_words = [content.split(maxsplit=1)[0] for content in sample]
    if 2 * sum(any(mark in word for mark in _SEPARATORS) for word in first_words) > len(sample):
        return True
    # Questions start with few different words, so the start alone cannot tell them from labels.
    for mark in _SEPARATORS:
        ends = [content.rpartition(mark)[2] for content in sample if mark in content]
        if 2 * len(ends) > len(sample) and 2 * len(set(ends)) <= max(4, len(ends)):
            return True
    quoted = sum(content.startswith('"') for content in sample)
    return 2 * quoted > len(sample) or _is_header(sample[0] if sample else "")


def _is_header(content: str) -> bool:
    cells = re.split(f"[{_SEPARATORS}]", content.lower().replace('"', ""))
    return len(cells) > 1 and any(cell.strip() in Columns().names for cell in cells)


def _line_rows(name: str, text: str) -> list[Labelled]:
    rows: list[Labelled] = []
    for line, content in _lines(text):
        label, sentence, *_ = *content.split(maxsplit=1), ""
        if sentence.startswith(_FASTTEXT):
            raise InputError(f"{name}, line {line}: a sentence has several labels. Keep one.")
        if rows or not {label.lower(), sentence.lower()} <= Columns().names:  # else a header
            rows.append(Labelled(line, label.removeprefix(_FASTTEXT), sentence))
    return rows


def _trec_rows(name: str, text: str, fine: bool) -> list[Labelled]:
    rows = []
    lines = _lines(text)
    top = dropwhile(lambda each: not _TREC.match(each[1]), list(islice(lines, MAX_TITLE_ROWS)))
    for line, content in chain(top, lines):
        if not (label := _TREC.match(content)):
            raise InputError(
                f"{name}, line {line}: expected a label such as NUM:date, then a question. "
                "Correct the line, or remove it."
            )
        rows.append(Labelled(line, intern(label[0 if fine else 1]), content[label.end() :]))
    return rows


def _json_table(name: str, text: str) -> Table:
    """The first object's keys are the header."""
    keys: list[str] = []
    rows = []
    for line, record in _json_objects(name, text):
        keys = keys or list(record)
        rows.append((line, tuple(_cell(record.get(key)) for key in keys)))
    return Table(name, [(0, tuple(keys)), *rows])


def _json_objects(name: str, text: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Those of JSON Lines or of one list, each with the line that it starts on."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    line, start, end = 1, 0, 0
    while found := _JSON_VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"{name}, line {line}: this is not a JSON object. Put one object on each line, "
                'such as {"text": "Who was Galileo?", "label": "HUM"}.'
            )
        yield line, record


def _cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return " ".join(value)
    return "" if value is None or isinstance(value, list | dict) else str(value)
