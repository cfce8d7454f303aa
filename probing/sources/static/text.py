"""word2vec, fastText and GloVe text files: a word and its values on each line."""

import re
from collections.abc import Sequence
from operator import itemgetter

from probing.schema import Notice
from probing.sources.io.files import CutShortError, File
from probing.sources.static.keys import Keys
from probing.sources.static.lines import first_lines, line_batches
from probing.sources.static.rows import KeptRows, Rows, row_count_notice
from probing.sources.static.sieve import crcs_before_sifting
from probing.sources.static.source import StaticSource
from probing.sources.static.text_layout import SAMPLE_LINES, Layout, find_layout
from probing.spec import Options
from probing_data.progress import Progress

_AFTER_FIRST_WORD = re.compile(rb"[ \t][^\n]*")


def open_file(file: File, options: Options) -> "TextVectors | None":
    layout = find_layout(first_lines(file, SAMPLE_LINES))
    return TextVectors(file, layout, options) if layout else None


class TextVectors(StaticSource):
    format = "word vectors (text)"
    place = "line"

    def __init__(self, file: File, layout: Layout, options: Options) -> None:
        super().__init__(file.name, layout.dimensions, options, layout.header and layout.header[0])
        self.file = file
        self.layout = layout

    def crcs(self) -> list[bytes]:
        return [crcs_before_sifting(self.file) or self.file.crcs()]

    def read(self, keys: Keys, progress: Progress) -> Rows:
        kept = KeptRows(self.dimensions)
        seen, counted, last, last_number = 0, 0, b"", 0
        for batch in line_batches(self.file, progress):
            lines, numbers = self._rows_of(batch, seen)
            seen += len(batch)
            if not lines:
                continue
            self._keep(kept, keys, lines, numbers)
            counted += len(lines)
            last, last_number = lines[-1], numbers[-1]
        if sign := self.layout.why_cut_short(last):
            raise CutShortError(f"{self.name}, line {last_number:,}", sign)
        return kept.rows(self._header_notices(counted))

    def _keep(self, kept: KeptRows, keys: Keys, lines: list[bytes], numbers: Sequence[int]) -> None:
        starts = self._first_words(lines)

        def take(position: int) -> bool:
            raw_key, values = self.layout.parse(lines[position])
            key = raw_key.decode("utf-8", "replace")
            if key == starts[position] or keys.matters(key):
                kept.add(key, values, numbers[position])
            return key == starts[position] and values is not None

        keys.offer(starts, take)

    def _rows_of(self, lines: list[bytes], seen: int) -> tuple[list[bytes], Sequence[int]]:
        """The lines that are rows, and their numbers."""
        numbers = range(seen + 1, seen + len(lines) + 1)
        # A row starts with its key, so the first bytes rule blank lines out at little cost.
        blanks = self.layout.blanks
        if seen >= self.layout.skipped and set(map(itemgetter(0), lines)).isdisjoint(blanks):
            return lines, numbers
        filled = [
            number
            for number, line in zip(numbers, lines, strict=True)
            if number > self.layout.skipped and line.lstrip(blanks)
        ]
        return [lines[number - seen - 1] for number in filled], filled

    def _first_words(self, lines: list[bytes]) -> list[str]:
        separator = self.layout.separator[0]
        starts = b"\n".join([line[: line.find(separator)] for line in lines])
        if b" " in starts or b"\t" in starts:
            starts = _AFTER_FIRST_WORD.sub(b"", starts)
        return starts.decode("utf-8", "replace").split("\n")

    def _header_notices(self, counted: int) -> list[Notice]:
        rows, dimensions = self.layout.header or (counted, self.dimensions)
        notices = row_count_notice(self.name, rows, counted)
        if dimensions != self.dimensions:
            text = (
                f"The header of {self.name} promises {dimensions:,} dimensions, but its rows have "
                f"{self.dimensions:,}, and those were used."
            )
            notices.append(Notice("row-width", text))
        return notices
