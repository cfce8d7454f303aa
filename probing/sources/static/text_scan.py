"""One pass over a text file of vectors. A large plain file is read in parts, on all cores."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter

from probing.hub_policy import is_visitor
from probing.sources.io.checksum import Checksum
from probing.sources.io.files import File
from probing.sources.io.processes import MAX_PIECES, share_out
from probing.sources.static.keys import Keys
from probing.sources.static.lines import FilePart, line_batches, parts_of
from probing.sources.static.rows import KeptRows, Rows
from probing.sources.static.text_layout import Layout
from probing_data.cores import cores
from probing_data.progress import Progress

BYTES_A_PROCESS = 128 << 20  # less is read before another process has started
MAX_PROCESSES = 8  # more would wait for the disk
_AFTER_FIRST_WORD = re.compile(rb"[ \t][^\n]*")


@dataclass(frozen=True)
class ScannedPart:
    """Its line numbers count from its own start."""

    lines: int
    rows: int
    last_row: bytes
    last_number: int
    key_counts: Counter[str]
    kept: Rows
    crcs: bytes = b""


def scan(file: File, layout: Layout, keys: Keys, progress: Progress) -> list[ScannedPart]:
    """The file's parts, in order."""
    # The site's caps on memory and time are for one process.
    processes = min(cores(), MAX_PROCESSES, 1 if is_visitor() else 1 + file.size // BYTES_A_PROCESS)
    if processes < 2 or not (parts := parts_of(file, MAX_PIECES)):
        return _scan(layout, keys, [(layout.skipped, line_batches(file, progress))])
    work = partial(_scan_parts, layout, keys, parts)
    first = work([0])[0]  # before the others, since it tells how the keys are wrapped
    others = share_out(
        work,
        range(1, len(parts)),
        processes,
        lambda number: file.show_progress(progress, parts[number].start),
    )
    file.remember_crcs(b"".join(part.crcs for part in (first, *others)))
    return [first, *others]


def _scan_parts(
    layout: Layout, keys: Keys, parts: Sequence[FilePart], numbers: Iterable[int]
) -> dict[int, ScannedPart]:
    checksums: dict[int, Checksum] = {}

    def opened() -> Iterator[tuple[int, Iterable[list[bytes]]]]:
        for number in numbers:
            checksums[number] = Checksum()
            yield 0 if number else layout.skipped, parts[number].line_batches(checksums[number])

    scanned = _scan(layout, keys, opened())
    return {
        number: replace(part, crcs=checksum.crcs())
        for (number, checksum), part in zip(checksums.items(), scanned, strict=True)
    }


def _scan(
    layout: Layout, keys: Keys, parts: Iterable[tuple[int, Iterable[list[bytes]]]]
) -> list[ScannedPart]:
    """Each of the `parts` is the number of lines above its first row, and its lines."""
    kept = KeptRows(layout.dimensions)  # one for all, so that it drops duplicates
    scanned: list[tuple[slice, partial[ScannedPart]]] = []
    for skipped, batches in parts:
        start, seen, counted, last, last_number = len(kept), 0, 0, b"", 0
        for batch in batches:
            lines, numbers = _rows_of(batch, seen, skipped, layout.blanks)
            seen += len(batch)
            if lines:
                _keep(kept, keys, layout, lines, numbers)
                counted += len(lines)
                last, last_number = lines[-1], numbers[-1]
        part = partial(ScannedPart, seen, counted, last, last_number, keys.take_counts())
        scanned.append((slice(start, len(kept)), part))
    return [part(kept.rows(among=among)) for among, part in scanned]


def _keep(
    kept: KeptRows, keys: Keys, layout: Layout, lines: list[bytes], numbers: Sequence[int]
) -> None:
    if not (listed := keys.shortlist(_first_words(lines, layout.separator[0]))):
        return
    lines = [lines[at] for at in listed]
    starts = _first_words(lines, layout.separator[0]).split("\n")

    def take(position: int) -> bool:
        raw_key, values = layout.parse(lines[position])
        key = raw_key.decode("utf-8", "replace")
        if key == starts[position] or keys.matters(key):
            kept.add(key, values, numbers[listed[position]])
        return key == starts[position] and values is not None

    keys.offer(starts, take)


def _rows_of(
    lines: list[bytes], seen: int, skipped: int, blanks: bytes
) -> tuple[list[bytes], Sequence[int]]:
    """The lines that are rows, and their numbers."""
    numbers = range(seen + 1, seen + len(lines) + 1)
    # A row starts with its key, so the first bytes rule blank lines out at little cost.
    if seen >= skipped and set(map(itemgetter(0), lines)).isdisjoint(blanks):
        return lines, numbers
    filled = [
        number
        for number, line in zip(numbers, lines, strict=True)
        if number > skipped and line.lstrip(blanks)
    ]
    return [lines[number - seen - 1] for number in filled], filled


def _first_words(lines: list[bytes], separator: int) -> str:
    """One a line."""
    starts = b"\n".join([line[: line.find(separator)] for line in lines])
    if b" " in starts or b"\t" in starts:
        starts = _AFTER_FIRST_WORD.sub(b"", starts)
    return starts.decode("utf-8", "replace")
