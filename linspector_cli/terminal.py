"""Progress on stderr and tables on stdout."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from probing_data.progress import Progress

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
