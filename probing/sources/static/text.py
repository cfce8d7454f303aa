"""word2vec, fastText and GloVe text files: a word and its values on each line."""

from itertools import accumulate

from probing.schema import Notice
from probing.sources.io.files import CutShortError, File
from probing.sources.static.keys import Keys
from probing.sources.static.lines import first_lines
from probing.sources.static.rows import Rows, joined_rows, row_count_notice
from probing.sources.static.sieve import crcs_before_sifting
from probing.sources.static.source import StaticSource
from probing.sources.static.text_layout import SAMPLE_LINES, Layout, find_layout
from probing.sources.static.text_scan import scan
from probing.spec import Options
from probing_data.progress import Progress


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
        parts = scan(self.file, self.layout, keys, progress)
        above = [0, *accumulate(part.lines for part in parts)]
        last, last_number = b"", 0
        for part, lines in zip(parts, above, strict=False):
            keys.counts += part.key_counts
            if part.rows:
                last, last_number = part.last_row, lines + part.last_number
        if sign := self.layout.why_cut_short(last):
            raise CutShortError(f"{self.name}, line {last_number:,}", sign)
        notices = self._header_notices(sum(part.rows for part in parts))
        return joined_rows([part.kept for part in parts], above, notices)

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
