"""Files that a subcommand writes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from probing_data.errors import InputError


def check_destination(destination: str | Path | None, *inputs: str | Path) -> None:
    """Refuse now what would fail, or destroy an input, only after the work is done."""
    if destination in (None, "-"):
        return
    path = Path(destination or "")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is missing or read-only.")
    if path.exists() and any(Path(each).exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is also an input. Choose another name for the output.")


@contextmanager
def writing(destination: str | Path) -> Iterator[BinaryIO]:
    """The file, or stdout for `-`."""
    if destination == "-":
        yield sys.stdout.buffer
        return
    try:
        with Path(destination).open("wb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {destination}: {error.strerror}.") from error
