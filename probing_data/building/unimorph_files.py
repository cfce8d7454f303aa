"""UniMorph files: `lemma⇥form⇥tags`, or `lemma⇥tags⇥form` as SIGMORPHON has them."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import count

from probing_data.building.analysis import Entries
from probing_data.building.unimorph import parse_tags
from probing_data.tables import MAX_LINES, SAMPLE_ROWS, Table, column_name

MAX_TAG_CHARACTERS = 300
COLUMN_NAMES = ({"lemma"}, {"form", "word", "wordform"}, {"tags", "features", "feats", "msd"})
ORDERS = ([0, 1, 2], [0, 2, 1])  # the columns of the lemma, the form and the tags
_CELL = rf'[^\s"][^\t\n]{{,{MAX_TAG_CHARACTERS - 1}}}+'
# Before Python 3.11.5, `*+` keeps part of a failed repeat of a group, unless that is atomic.
_PLAIN = re.compile(rf"\n*+(?>{_CELL}\t{_CELL}\t{_CELL}\n++)*+")
_BLOCK = re.compile(r"(?s:.{1,200000}).*")  # of whole lines


def read_plain_unimorph(text: str) -> Entries | None:
    """Text that is just as UniMorph publishes it, read several times faster than a table."""
    # The rest is left to the reader of tables, which has the messages.
    if not _PLAIN.fullmatch(text) or text.count("\n") > MAX_LINES:
        return None
    entries, strip, parse = Entries(), cache(str.strip), cache(parse_tags)
    columns = None
    for block in _BLOCK.finditer(text):  # so that repeated lemmas and tags are never all held
        cells = list(filter(None, block[0].replace("\n", "\t").split("\t")))
        if not columns:
            step = 3 * (len(cells) // (3 * SAMPLE_ROWS) + 1)
            sample = [cells[at : at + 3] for at in range(0, len(cells), step)]
            columns = _order_of(sample, ORDERS)
            if not columns or not _order_of(sample[:1], [columns]):
                return None  # a table of another kind, or a header
        lemmas, forms, tags = (cells[column::3] for column in columns)
        entries.lemmas += map(strip, lemmas)
        entries.forms += map(str.strip, forms)
        entries.analyses += map(parse, tags)
    return entries if entries.forms else None


def read_unimorph(table: Table) -> Entries | None:
    """None for a table of another kind."""
    start, orders = _layout(table)
    if not start and table.header({"label"}) == 0:
        return None
    rows = table.rows[start:]
    sample = [cells for _, cells in rows[:: len(rows) // SAMPLE_ROWS + 1]]
    if not (columns := _order_of(sample, orders)):
        return None
    lemma, form, tags = columns
    last = max(columns)
    for line, cells in rows:
        if len(cells) <= last or not cells[lemma] or len(cells[tags]) > MAX_TAG_CHARACTERS:
            raise table.error(
                line, "expected a lemma, a form and its tags, as in 'go, went, V;PST'."
            )
    parse = cache(parse_tags)
    return Entries.of((cells[lemma], cells[form], parse(cells[tags])) for _, cells in rows)


def _order_of(sample: Sequence[Sequence[str]], orders: Sequence[list[int]]) -> list[int] | None:
    """The first order in which many rows have several tags, with a part of speech."""
    parse = cache(parse_tags)
    for order in orders:
        cells = [row[order[-1]][:MAX_TAG_CHARACTERS] for row in sample if len(row) > order[-1]]
        if 3 * sum(bool(parse(cell)[0].pos) for cell in cells if ";" in cell) > len(sample):
            return order
    return None


def _layout(table: Table) -> tuple[int, Sequence[list[int]]]:
    """The first row of data, and the orders that its columns may have."""
    header = table.header({"lemma"})
    if header is None or any(";" in cell for cell in table.rows[header][1]):
        # Two columns are words with bundles as their labels: a task.
        return 0, ORDERS if table.width > 2 else ORDERS[:1]
    names = [column_name(cell) for cell in table.rows[header][1]]
    named = [[at for at, name in enumerate(names) if name in usual][:1] for usual in COLUMN_NAMES]
    spare = (at for at in count() if [at] not in named)
    return header + 1, [[found[0] if found else next(spare) for found in named]]
