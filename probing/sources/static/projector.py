"""The TensorBoard projector's pair of files: lines of numbers alone, and their words."""

from collections.abc import Iterator

from probing.sources.io.files import CutShortError, File
from probing.sources.static.keys import Keys
from probing.sources.static.lines import first_lines, line_batches
from probing.sources.static.rows import KeptRows, Rows
from probing.sources.static.source import StaticSource
from probing.sources.static.text_layout import (
    HEADER,
    NUMBER,
    SAMPLE_LINES,
    TITLE_LINES,
    Layout,
    find_layout,
    is_fraction,
)
from probing.sources.static.word_list import find_word_list
from probing.spec import Options
from probing_data.progress import Progress, silent

_STAND_IN_KEY = b"-"  # lets the parser of text files read these lines


def open_file(file: File, options: Options) -> "Projector | None":
    lines = [line for line in first_lines(file, 10 * SAMPLE_LINES) if line.strip()]
    firsts = list(map(_first_field, lines))
    is_number = [bool(NUMBER.fullmatch(first)) for first in firsts]
    if not all(is_number[TITLE_LINES:]) or any(map(HEADER.fullmatch, lines[:TITLE_LINES])):
        return None
    layout = find_layout(list(map(_keyed, lines[:SAMPLE_LINES])))
    # Whole numbers there are keys, as of a graph's nodes.
    if layout and all(is_number[layout.skipped :]) and any(map(is_fraction, firsts)):
        return Projector(file, layout, options)
    return None


def _keyed(line: bytes) -> bytes:
    cells = line.split(b'"')[1::2] if line.startswith(b'"') else [line]
    return b"\t".join([_STAND_IN_KEY, *cells])


def _first_field(line: bytes) -> bytes:
    first, *others = line.replace(b";", b" ").split(maxsplit=1) or [b""]
    if first.startswith(b'"'):
        return first.split(b'"')[1]
    return first if others else first.partition(b",")[0]  # elsewhere it is a decimal comma


class Projector(StaticSource):
    format = "word vectors (projector TSV)"

    def __init__(self, file: File, layout: Layout, options: Options) -> None:
        super().__init__(file.name, layout.dimensions, options)
        self.file = file
        self.layout = layout
        rows, last = 0, b""
        for lines in self._rows(silent):
            rows, last = rows + len(lines), lines[-1]
        if sign := layout.why_cut_short(_keyed(last)):
            raise CutShortError(f"{self.name}, row {rows:,}", sign)
        self.words = find_word_list(file, rows)

    def crcs(self) -> list[bytes]:
        return [self.file.crcs(), self.words.file.crcs()]

    def read(self, keys: Keys, progress: Progress) -> Rows:
        kept = KeptRows(self.dimensions)
        selected = list(self.words.select(keys).items())[::-1]
        seen = 0
        for lines in self._rows(progress):
            while selected and selected[-1][0] < seen + len(lines):
                row, word = selected.pop()
                key, values = self.layout.parse(_keyed(lines[row - seen]))
                kept.add(word, values if key == _STAND_IN_KEY else None, row + 1)
            seen += len(lines)
        return kept.rows(self.words.notices)

    def _rows(self, progress: Progress) -> Iterator[list[bytes]]:
        titles = self.layout.skipped
        for batch in line_batches(self.file, progress):
            lines = [line for line in batch if not line.isspace()]
            if rows := lines[titles:]:
                yield rows
            titles = max(titles - len(lines), 0)
