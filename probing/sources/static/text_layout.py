"""How the lines of a text file of vectors are laid out, and the parsing of one line."""

import csv
import re
import string
import struct
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import isfinite

import orjson

SAMPLE_LINES = 100
TITLE_LINES = 5  # above the header
HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
NUMBER = re.compile(
    rb"[-+]?(?:(?:\d++[.,]?+\d*+|[.,]\d++)(?:e[-+]?\d++)?|nan|inf|infinity)", re.IGNORECASE
)
_FIELD = re.compile(rb"[^ \t]+")
# Turns a row's values into the inside of a JSON array. `t` and `f` would let `true` pass for 1.
_AS_JSON = bytes.maketrans(b" \t,tf", b",,.??")


@dataclass(frozen=True)
class Layout:
    dimensions: int
    separator: bytes  # between a key and its values
    header: tuple[int, int] | None  # the rows and dimensions that it promises
    skipped: int  # lines above the first row
    sample: Sequence[bytes]  # the first rows

    def parse(self, line: bytes) -> tuple[bytes, bytes | None]:
        """A line's key, and its values as packed float32; None if malformed or not finite."""
        line = _tabbed(line, self.separator).rstrip()
        key, _, values = line.partition(b" " if self.separator == b" " else b"\t")
        try:
            # A JSON parser reads plain rows several times as fast as NumPy or float() do.
            numbers = orjson.loads(b"[%b]" % values.translate(_AS_JSON))
            return key, _packer(self.dimensions)(*numbers)
        except (ValueError, OverflowError, struct.error):
            return self._parse_any(line)

    def _parse_any(self, line: bytes) -> tuple[bytes, bytes | None]:
        fields = list(_FIELD.finditer(line))
        first = fields[0][0] if fields else b""
        if _count_values(line) < self.dimensions:
            return first, None
        # Keys may hold spaces, so the values are counted from the right.
        extra = [field[0] for field in fields[1 : -self.dimensions]]
        if 2 * sum(map(is_fraction, extra)) > len(extra):
            return first, None  # more values than a row has, rather than a key
        key = line[: fields[-self.dimensions].start()].rstrip(b" \t")
        values = [float(field[0].replace(b",", b".")) for field in fields[-self.dimensions :]]
        try:
            return key, _packer(self.dimensions)(*values) if all(map(isfinite, values)) else None
        except OverflowError:
            return key, None

    @property
    def blanks(self) -> bytes:
        """What a blank line consists of. A spreadsheet writes an empty row as its separators."""
        return string.whitespace.encode() + self.separator

    def why_cut_short(self, last_line: bytes) -> str | None:
        """What shows that the file's last line is incomplete, if anything does."""
        line = _tabbed(last_line, self.separator).rstrip()
        if _count_values(line) < self.dimensions:
            if last_line.endswith(b"\n") and len(line.split()) > self.dimensions:
                return None  # whole, though malformed
            found = min(max(len(line.split()) - 1, 0), self.dimensions - 1)
            return f"found {found} values, expected {self.dimensions}"
        if not last_line[-1:].isspace() and self._lacks_digits(line.split()[-1]):
            return "its last number has fewer digits than the others"
        return None

    def _lacks_digits(self, last: bytes) -> bool:
        """Only a file whose numbers all have the same digits can show that."""
        rows = [row.split()[-self.dimensions :] for row in self.sample]
        numbers = [number for row in rows for number in row][:-1]
        shapes = {_shape(number) for number in numbers if number[-1:].isdigit()}
        by_design = len(numbers) > 100 or any(re.search(rb"[.,]\d+0([eE]|$)", n) for n in numbers)
        if len(shapes) != 1 or not by_design:
            return False
        return (shape := shapes.pop()) != _shape(last) and shape.startswith(_shape(last))


@cache
def _packer(dimensions: int) -> Callable[..., bytes]:
    """Not part of a layout, which must be pickled."""
    return struct.Struct(f"<{dimensions}f").pack


def find_layout(lines: Sequence[bytes]) -> Layout | None:
    """The layout of a file that starts with `lines`, or None if it is no text file of vectors."""
    return next(filter(None, (_layout(lines, separator) for separator in (b" ", b";", b","))), None)


def _layout(lines: Sequence[bytes], separator: bytes) -> Layout | None:
    lines = [_tabbed(line, separator).rstrip() for line in lines]
    skipped, header = _find_header(lines)
    rows = list(filter(None, lines[skipped:]))
    counts = [_count_values(row) for row in rows]
    if not counts or re.search(rb"\d ?\r[^\r]+\d ?\r", rows[0]):  # old Macs' line ends
        return None
    dimensions, agreeing = Counter(counts).most_common(1)[0]
    # A key may end in a number, and a row or two cannot outvote the header: they are cut short.
    is_stub = len(rows) < 3 and counts[0] > 1
    if header and (header[1] in counts or (is_stub and dimensions < header[1])):
        dimensions = header[1]
    if dimensions == 0 or (2 * agreeing < len(counts) and not (header and header[1] in counts)):
        return None
    if dimensions == 1 and not (header and header[1] == 1):
        return None  # a word list with counts
    if 2 * sum(len(re.findall(rb"[^\t]+", row)) > dimensions + 1 for row in rows) > len(rows):
        return None  # several columns come before the numbers
    if separator == b" " and 2 * sum(b"\t" in row for row in rows) > len(rows):
        separator = b"\t"
    return Layout(dimensions, separator, header, skipped, rows)


def _find_header(lines: Sequence[bytes]) -> tuple[int, tuple[int, int] | None]:
    """The number of lines above the first row, and what a header among them promises."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line]
    titles = 0
    for position, (number, line) in enumerate(filled[:TITLE_LINES]):
        if header := HEADER.fullmatch(line):
            return number, (int(header[1]), int(header[2]))
        if _count_values(line) > 1:
            is_row = position + 1 == len(filled) or not _numbers_columns(
                line, filled[position + 1][1]
            )
            return titles if is_row else number, None
        if len(words := line.split()) > 1 and not any(map(NUMBER.fullmatch, words)):
            titles = number
    return titles, None


def _numbers_columns(line: bytes, next_line: bytes) -> bool:
    """Whether the line is a table's heading 0, 1, 2, …, as pandas writes it."""
    names = line.split(b"\t")[1:]
    numbers = [b"%d" % column for column in range(len(names) + 1)]
    is_heading = len(names) > 1 and names in (numbers[:-1], numbers[1:])
    return is_heading and any(map(is_fraction, next_line.split()[1:]))


def _tabbed(line: bytes, separator: bytes) -> bytes:
    """A line of a CSV file as one with tabs, and without the quotes if its numbers have them."""
    if b'"' in line[-3:]:
        mark = separator.decode().replace(" ", "\t")
        return "\t".join(csv_cells(line.decode("latin-1"), mark)).encode("latin-1")
    return line.replace(separator, b"\t") if separator in b",;" else line


def csv_cells(line: str, mark: str) -> list[str]:
    """Of one line, so that a stray quote cannot swallow the lines after it."""
    with suppress(csv.Error):  # it holds a carriage return, or a huge cell
        return next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    return line.split(mark)


def is_fraction(field: bytes) -> bool:
    return bool(NUMBER.fullmatch(field)) and not field.lstrip(b"+-").isdigit()


def _shape(number: bytes) -> bytes:
    """What follows a number's whole part, with every digit and sign made alike."""
    return re.sub(rb"[\d+-]", b"0", number.lstrip(b"+-0123456789"))


def _count_values(line: bytes) -> int:
    """How many numbers end the line, after its key (which may be empty, or a number)."""
    fields = _FIELD.findall(line)
    count = 0
    for field in reversed(fields if line[:1] in b" \t" else fields[1:]):
        if not NUMBER.fullmatch(field):
            break
        count += 1
    return count
