"""How the lines of a text file of vectors are laid out, and the parsing of one line."""

import codecs
import re
import struct
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import orjson

SAMPLE_LINES = 50
_NUMBER = re.compile(rb"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf|infinity)", re.I)
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_FIELD = re.compile(rb"[^ \t]+")
# Turns a row's values into the inside of a JSON array. `t` and `f` would let `true` pass for 1.
_AS_JSON = bytes.maketrans(b" \t,tf", b",,.??")


@dataclass(frozen=True)
class Layout:
    dimensions: int
    separator: bytes  # between a key and its values
    promised_rows: int | None  # by the header, if there is one
    start: int  # the offset of the first row

    @cached_property
    def _floats(self) -> struct.Struct:
        return struct.Struct(f"{self.dimensions}f")

    def parse(self, line: bytes) -> tuple[bytes, bytes | None]:
        """A line's key, and its values as packed float32; None if they are malformed."""
        key, _, values = line.rstrip().partition(self.separator)
        try:
            # A JSON parser reads plain rows several times as fast as NumPy or float() do.
            return key, self._floats.pack(*orjson.loads(b"[%b]" % values.translate(_AS_JSON)))
        except (ValueError, OverflowError, struct.error):
            return self._parse_any(line.rstrip())

    def _parse_any(self, line: bytes) -> tuple[bytes, bytes | None]:
        fields = list(_FIELD.finditer(line))
        values = [field[0] for field in fields[-self.dimensions :]]
        if _count_values(line) < self.dimensions:
            return fields[0][0] if fields else b"", None
        # Keys may hold spaces, so the values are counted from the right.
        extra = [field[0] for field in fields[1 : -self.dimensions]]
        if extra and all(_NUMBER.fullmatch(field) and not field.isdigit() for field in extra):
            return fields[0][0], None  # more values than a row has, rather than a key
        key = line[: fields[-self.dimensions].start()].strip(b" \t")
        try:
            return key, self._floats.pack(*(float(value.replace(b",", b".")) for value in values))
        except OverflowError:
            return key, None

    def why_cut_short(self, last_line: bytes) -> str | None:
        """What shows that the file's last line is incomplete, if anything does."""
        line = last_line.rstrip()
        if (found := _count_values(line)) < self.dimensions:
            if not last_line.endswith(b"\n"):  # the last field may be the start of a number
                found = min(max(len(line.split()) - 1, 0), self.dimensions - 1)
            return f"found {found} values, expected {self.dimensions}"
        *others, last = (value.lstrip(b"+-") for value in line.split()[-self.dimensions :])
        shapes = {_shape(value) for value in others}
        if line == last_line and len(others) >= 3 and len(shapes) == 1:
            (shape,) = shapes
            if _shape(last) != shape and shape.startswith(_shape(last)):
                return "its last number has fewer digits than the others"
        return None


def _shape(number: bytes) -> bytes:
    """What follows a number's whole part, with every digit and sign made alike."""
    return re.sub(rb"[\d+-]", b"0", number.lstrip(b"0123456789"))


def _count_values(line: bytes) -> int:
    """How many numbers end the line, after its key (which may be empty, or a number)."""
    fields = _FIELD.findall(line)
    count = 0
    for field in reversed(fields if line[:1] in b" \t" else fields[1:]):
        if not _NUMBER.fullmatch(field):
            break
        count += 1
    return count


def find_layout(head: bytes, *, whole: bool) -> Layout | None:
    """The layout of a file that starts with `head`, or None if it is no text file of vectors."""
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    start = len(head) - len(head[start:].lstrip(b"\r\n"))
    header = _HEADER.fullmatch(first := head[start:].partition(b"\n")[0])
    lines = head[start:].split(b"\n", 2 * SAMPLE_LINES)
    if not whole or len(lines) > 2 * SAMPLE_LINES:
        del lines[-1]
    rows = [row for line in lines[bool(header) :] if (row := line.rstrip())][:SAMPLE_LINES]
    counts = [_count_values(row) for row in rows]
    if not counts:
        return None
    dimensions, agreeing = Counter(counts).most_common(1)[0]
    if header and whole and len(rows) <= 2 and dimensions < int(header[2]) and counts[0]:
        dimensions = int(header[2])  # too few rows to outvote the header: the file is cut short
    if dimensions == 0 or 2 * agreeing < len(counts):
        return None
    if dimensions == 1 and not (header and int(header[2]) == 1):
        return None  # a word list with counts
    separator = b"\t" if 2 * sum(b"\t" in row for row in rows) > len(rows) else b" "
    if header:
        return Layout(dimensions, separator, int(header[1]), start + len(first) + 1)
    return Layout(dimensions, separator, None, start)
