"""`linspector cache`"""

import sys
from datetime import datetime
from typing import TYPE_CHECKING

from typer import Typer

from linspector_cli.terminal import print_table, printable
from probing_data.errors import InputError

if TYPE_CHECKING:
    from probing.store.folder import StoredFile, StoreFolder

app = Typer(no_args_is_help=True, help="Show or clear the finished work that is stored.")


@app.command("list")
def list_entries() -> None:
    """Show the stored vectors and results, and how much room they take."""
    from probing.store.folder import RESULTS, VECTORS

    folder = _folder()
    vectors, results = folder.files(VECTORS), folder.files(RESULTS)
    rows = [(*_describe(file), *_use_of([file])) for file in reversed(vectors)]
    if results:
        rows.append((f"{len(results):,} probes, baselines and reports", "", *_use_of(results)))
    if rows:
        print_table(("what", "vectors", "last used", "MB"), rows, text_columns=3)
    size = sum(file.size for file in vectors + results)
    print(printable(f"{size / 1e9:.2f} of {folder.cap / 1e9:g} GB are used in {folder.root}."))


@app.command()
def clear() -> None:
    """Delete all stored work. Downloaded models and tasks stay, and runs that are going go on."""
    folder = _folder()
    try:
        size = folder.clear()
    except OSError as error:
        raise InputError(f"Cannot clear {folder.root}: {error.strerror}.") from error
    print(printable(f"Deleted {size / 1e6:,.1f} MB from {folder.root}."), file=sys.stderr)


def _folder() -> "StoreFolder":
    from probing.store.folder import store_folder

    if not (folder := store_folder()):
        raise InputError("A site's job has no store. Set LINSPECTOR_CACHE_DIR.")
    return folder


def _describe(file: "StoredFile") -> tuple[str, str]:
    from probing.pipeline.vector_records import record_in
    from probing.results.wording import counted

    if not (record := record_in(file.path)):
        return "unfinished or damaged", ""
    language = f" ({record.language})" if record.language else ""
    precision = record.extracted.extraction.precision
    shape = f"{counted(len(record.targets), 'text')} × {counted(len(record.places), 'layer')}"
    return record.model + language, f"{shape}, {precision}"


def _use_of(files: "list[StoredFile]") -> tuple[str, str]:
    used = datetime.fromtimestamp(files[-1].used).astimezone()
    return f"{used:%Y-%m-%d %H:%M}", f"{sum(file.size for file in files) / 1e6:,.1f}"
