"""Progress on stderr and tables on stdout."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from probing_data.progress import Progress

MAX_FOLDED_ROWS = 500  # rich, which folds cells to the terminal's width, lays out 6,000 a second
MAX_PADDED_WIDTH = 100  # one long text must not make every line long
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the control characters in `text`, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress as a live bar on a terminal, and in a log as a line for each new step."""
    if not sys.stderr.isatty():
        yield _log_steps()
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(24),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(task, description=printable(step), completed=done)


def _log_steps() -> Progress:
    last = ""

    def log(step: str, done: float) -> None:
        nonlocal last
        # What follows a colon is a detail of the same step.
        if (name := step.partition(": ")[0]) != last:
            last = name
            print(printable(name), file=sys.stderr)

    return log


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int) -> None:
    """Print `rows` under `header`. The first `text_columns` align left, and the rest right."""
    rows = list(rows)
    if len(rows) > MAX_FOLDED_ROWS:
        _print_long_table([header, *rows], text_columns)
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, title in enumerate(header):
        justify_left = column < text_columns
        table.add_column(
            Text(printable(title)), justify="left" if justify_left else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def _print_long_table(rows: Sequence[Sequence[str]], text_columns: int) -> None:
    from rich.cells import cell_len

    columns, width = [], 0
    for at, raw in enumerate(zip(*rows, strict=True)):
        cells = list(map(printable, raw))
        widest = min(max(sizes := list(map(cell_len, cells))), MAX_PADDED_WIDTH)
        pad = str.ljust if at < text_columns else str.rjust
        # A wide letter is one character, and takes two places.
        columns.append([pad(x, widest + len(x) - n) for x, n in zip(cells, sizes, strict=True)])
        width += widest + 2
    header, *lines = map("  ".join, zip(*columns, strict=True))
    print("\n".join([header, "─" * (width - 2), *lines]))
