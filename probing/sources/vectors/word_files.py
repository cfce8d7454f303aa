"""The forms that a list of words is saved in: lines, a table, JSON, or a NumPy array of text."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from probing.sources.containers.content import BLOCK_BYTES
from probing.sources.files import File, damaged
from probing.sources.vectors.array_headers import npy_array
from probing.sources.vectors.lines import first_lines, line_batches
from probing.sources.vectors.stored_matrix import StoredMatrix
from probing.sources.vectors.text_layout import NUMBER, SAMPLE_LINES, find_layout
from probing_data.errors import InputError

Batches: TypeAlias = Iterator[list[str]]
MAX_JSON_BYTES = 256 << 20
WORD_COLUMNS = (b"word", b"words", b"token", b"tokens", b"form", b"text", b"name", b"label")
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*"(\\.|[^"\\])*+"\s*[,\]]|\{\s*"(\\.|[^"\\])*+"\s*:)')


def readings(file: File) -> list[Callable[[], Batches]]:
    """The ways to read `file` as words, the plainest first. The matrix's rows tell which holds."""
    if array := npy_array(file):
        is_text = array.dtype.kind in "US" and array.dimensions == 1 and array.dtype.itemsize
        return [partial(_from_array, array)] if is_text else []
    if _JSON.match(file.head):
        return [partial(_from_json, file)]
    sample = [line for line in first_lines(file, SAMPLE_LINES) if line.strip()]
    if not sample or file.head.count(b"\0", 0, 4096) > 2:
        return []
    word_of, has_header = _columns([line.rstrip(b"\r ") for line in sample])
    if find_layout(sample) and not has_header:
        return []
    headers = (1, 0) if has_header else (0,)
    return [
        partial(_from_lines, file, word_of, skipped, blanks)
        for blanks in (True, False)
        for skipped in headers
    ]


def _columns(sample: list[bytes]) -> tuple[Callable[[str], str] | None, bool]:
    """What takes the word from a line that has more in it, and whether the first names columns."""
    if mark := next((m for m in "\t;," if all(m.encode() in line for line in sample)), None):
        first, *rows = (line.split(mark.encode()) for line in sample)
        names = [name.lower() for name in first]
        named = [names.index(name) for name in WORD_COLUMNS if name in names]
        textual = [
            column
            for column, cells in enumerate(zip(*rows, strict=False))
            if not all(map(NUMBER.fullmatch, cells))
        ]
        column = (named + textual + [0])[0]
        # The projector's metadata has a header exactly if it has several columns.
        has_header = bool(named) or not first[0] or not any(map(NUMBER.fullmatch, first))
        return lambda line: "".join(line.split(mark)[column : column + 1]), has_header
    if all(re.fullmatch(rb".* \d+", line) for line in sample):  # with counts, as GloVe's
        return lambda line: line.rpartition(" ")[0], False
    return None, sample[0].lower() in WORD_COLUMNS[:4]


def _from_lines(
    file: File, word_of: Callable[[str], str] | None, skipped: int, keep_blanks: bool
) -> Batches:
    for batch in line_batches(file):
        text = b"".join(batch).decode("utf-8", "replace")
        lines = text.removesuffix("\n").split("\n")[skipped:]
        skipped = 0
        if " " in text or "\r" in text:
            lines = [line.rstrip("\r ") for line in lines]
        if not keep_blanks:
            lines = [line for line in lines if line.strip("\t")]
        yield list(map(word_of, lines)) if word_of else lines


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
    if len(data := file.read(MAX_JSON_BYTES + 1)) > MAX_JSON_BYTES:
        raise InputError(f"{file.name} is larger than the limit of {MAX_JSON_BYTES >> 20} MB.")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise damaged(file.name, "it is not valid JSON") from error
