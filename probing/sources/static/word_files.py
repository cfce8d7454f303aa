"""The forms that a list of words is saved in: lines, a table, JSON, or a NumPy array of text."""

import json
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from probing.sources.io.content import BLOCK_BYTES
from probing.sources.io.files import File, damaged
from probing.sources.static.array_headers import npy_array
from probing.sources.static.lines import first_lines, line_batches
from probing.sources.static.stored_matrix import StoredMatrix
from probing.sources.static.text_layout import SAMPLE_LINES, csv_cells, find_layout
from probing_data.errors import InputError
from probing_data.tables.layout import Layout
from probing_data.tables.table import Table, filled_rows
from probing_data.tables.words import WORD_COLUMNS, word_columns

Batches: TypeAlias = Iterator[list[str]]
MAX_WHOLE_BYTES = 256 << 20
_COUNTS = ("count", "counts", "freq", "frequency", "id", "index", "rank")  # column names
_STRING = rb'"(?>\\.|[^"\\])*+"'
_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*%b\s*[,\]]|\{\s*%b\s*:)" % (_STRING, _STRING))


def readings(file: File) -> list[Callable[[], Batches]]:
    """The ways to read `file` as words, the plainest first. The matrix's rows tell which holds."""
    if array := npy_array(file):
        is_text = array.dtype.kind in "US" and array.dimensions == 1 and array.dtype.itemsize
        return [partial(_from_array, array)] if is_text else []
    if _JSON.match(file.head):
        return [partial(_from_json, file)]
    if not (sample := _sample(file)):
        return []
    form = _form_of(sample)
    if form.headers == (0,) and find_layout(sample):
        return []
    return [
        partial(_from_lines, file, form, skipped, blanks)
        for blanks in (True, False)
        for skipped in form.headers
    ]


def is_labelled(file: File) -> bool:
    """Whether it is a table with more than words, their numbers and their counts."""
    if npy_array(file) or _JSON.match(file.head):
        return False
    return _form_of(_sample(file)).labelled


def _sample(file: File) -> list[bytes]:
    if file.head.count(b"\0", 0, 4096) > 2:
        return []
    lines = _old_mac_lines(file)[:SAMPLE_LINES] or first_lines(file, SAMPLE_LINES)
    return [line.rstrip(b"\r\n ") for line in lines if line.strip()]


@dataclass(frozen=True)
class _Form:
    headers: tuple[int, ...]  # how many lines may stand above the first word, likeliest first
    word_of: Callable[[str], str] | None = None  # for lines that hold more than the word
    mark: str = ""  # between columns
    labelled: bool = False


def _form_of(lines: list[bytes]) -> _Form:
    sample = [line.decode("utf-8", "replace") for line in lines]
    if mark := next((mark for mark in "\t;," if all(mark in line for line in sample)), None):
        return _table_form(sample, mark)
    if all(re.fullmatch(r".* [0-9]+", line) for line in sample):  # with counts, as GloVe's
        labelled = _are_labels([line.rpartition(" ")[2] for line in sample])
        return _Form((0,), lambda line: line.rpartition(" ")[0], labelled=labelled)
    return _Form((1, 0) if sample[0].lower().strip('"') in WORD_COLUMNS[:4] else (0,))


def _table_form(sample: list[str], mark: str) -> _Form:
    """The table reader finds the header and the words. Lines are cut here, to keep each exact."""

    def cells(line: str) -> list[str]:
        # The projector quotes nothing, so between tabs a quote is a letter like any other.
        return csv_cells(line, mark) if mark != "\t" and '"' in line else line.split(mark)

    layout = Layout(Table("", filled_rows("", enumerate(map(cells, sample), 1))), WORD_COLUMNS)
    column, *_ = word_columns(layout) or layout.named(WORD_COLUMNS) or [0]
    headers: tuple[int, ...] = (layout.header_line,)
    # Counted as a word, a header would hide that one is missing, and shift all the others.
    if not layout.named(WORD_COLUMNS) and not any(map(layout.is_numeric, layout.free)):
        headers = (1, 0)  # nothing but the matrix's rows can tell
    others = [at for at in layout.free if at != column and layout.names[at] not in _COUNTS]
    spaces = "" if mark == "\t" else " "  # people type them around commas

    def word_of(line: str) -> str:
        return "".join(cells(line)[column : column + 1]).strip(spaces)

    return _Form(headers, word_of, mark, any(_are_labels(layout.samples[at]) for at in others))


def _are_labels(values: list[str]) -> bool:
    """Numbers of rows and counts are whole, and take more values than classes do."""
    filled = list(filter(None, values))
    return not all(map(str.isdecimal, filled)) or 2 * len(set(filled)) < len(filled)


def _from_lines(file: File, form: _Form, skipped: int, keep_blanks: bool) -> Batches:
    for batch in [lines] if (lines := _old_mac_lines(file)) else line_batches(file):
        text = b"".join(batch).decode("utf-8", "replace")
        words = text.removesuffix("\n").split("\n")[skipped:]
        skipped = 0
        if " " in text or "\r" in text:
            words = [line.rstrip("\r ") for line in words]
        if not keep_blanks:
            words = [line for line in words if line.strip(form.mark + "\t")]
        yield list(map(form.word_of, words)) if form.word_of else words


def _old_mac_lines(file: File) -> list[bytes]:
    """All lines, with line feeds, if they end in a carriage return alone. Otherwise none."""
    if b"\n" in file.head or b"\r" not in file.head:
        return []
    return [line + b"\n" for line in read_whole(file).removeprefix(BOM_UTF8).splitlines()]


def _from_array(array: StoredMatrix) -> Batches:
    size = array.dtype.itemsize
    with array.file.open() as content:
        content.seek(array.offset)
        while data := content.read(max(BLOCK_BYTES // size, 1) * size):
            words = np.frombuffer(data, array.dtype, len(data) // size)
            if array.dtype.kind == "S":
                yield [word.decode("utf-8", "replace") for word in words.tolist()]
            else:  # NumPy does not check that the numbers in it are characters
                codes = words.view(f"{array.dtype.byteorder}u4").clip(max=sys.maxunicode)
                yield codes.astype(np.uint32).view(f"U{size // 4}").tolist()


def _from_json(file: File) -> Batches:
    """A list of words, or a map from word to row or from row to word."""
    words = read_json(file)
    if isinstance(words, dict):
        if all(isinstance(row, int) for row in words.values()):
            words = {str(row): word for word, row in words.items()}
        # Keras numbers its words from 1, and keeps row 0 for padding.
        words = {"0": "", **words}
        words = [words.get(str(row)) for row in range(len(words))]
    if all(isinstance(word, str) for word in words):
        yield words


def read_json(file: File) -> Any:
    data = read_whole(file)
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise damaged(file.name, "it is not valid JSON") from error


def read_whole(file: File) -> bytes:
    if len(data := file.read(MAX_WHOLE_BYTES + 1)) > MAX_WHOLE_BYTES:
        raise InputError(f"{file.name} is larger than the limit of {MAX_WHOLE_BYTES >> 20} MB.")
    return data
