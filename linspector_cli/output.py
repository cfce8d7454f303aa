"""Files that a subcommand writes. Finished work is not lost to one that cannot be written."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from probing_data import files
from probing_data.errors import InputError
from probing_data.home import home

STDOUT = 1


class Output(NamedTuple):
    destination: str | Path | None  # `-` for stdout, and None if it is not wanted
    write: Callable[[BinaryIO], object]

    @classmethod
    def of(cls, destination: str | Path | None, make: Callable[[], str | bytes]) -> Self:
        return cls(destination, lambda file: file.write(files.encoded(make())))


def check_destination(destination: str | Path | None, *inputs: str | Path) -> None:
    """Refuse a `destination` that cannot be written or is one of the `inputs`, before the work."""
    if destination in (None, "-"):
        return
    path = Path(destination or "")
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises in a folder that is closed to us
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    folder = Path(os.path.realpath(path)).parent
    if not os.access(path if os.access(path, os.F_OK) else f"{folder}/.", os.W_OK):
        raise InputError(
            f"Cannot write {path}: it is read-only, or its folder is missing or read-only."
        )
    if path.exists() and any(Path(each).exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is also an input. Choose another name for the output.")


def make_folder(folder: Path) -> None:
    """Make `folder` now, so that a place where nothing can be written shows before the work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    check_destination(folder / "file")


def is_stdout(destination: str | Path | None) -> bool:
    """Say whether `destination` is `-` or another name for stdout."""
    with suppress(OSError):
        if destination not in (None, "-"):
            return os.path.samestat(Path(destination or "").stat(), os.fstat(STDOUT))
    return destination == "-"


@contextmanager
def saving(*outputs: Output, whole: Output | None = None) -> Iterator[None]:
    """Write `outputs`, then let the block print, then name what could not be written.

    What failed is kept elsewhere. So is `whole`, the result that the outputs are forms of.
    """
    problems = []
    # A pipe may keep us waiting for its reader, so the files go first.
    for output in sorted(outputs, key=_goes_to_stream):
        if output.destination and (cause := _attempt(output)):
            problems.append(f"Cannot write {output.destination}: {cause}. {_rescue(output)}")
    if problems and whole:
        problems.append(_rescue(whole, "The whole result"))
    try:
        yield
    finally:
        if problems:
            raise InputError("\n".join(problem.strip() for problem in problems))


def _goes_to_stream(output: Output) -> bool:
    with suppress(OSError):
        return is_stdout(output.destination) or files.is_stream(Path(output.destination or ""))
    return False


def _attempt(output: Output) -> str | None:
    """Write the output, and return the cause if that fails."""
    assert output.destination
    try:
        with suppress(BrokenPipeError), _open(output.destination) as file:
            output.write(file)
    except (OSError, InputError) as error:
        return (getattr(error, "strerror", None) or str(error)).rstrip(".")
    return None


def _open(destination: str | Path) -> AbstractContextManager[BinaryIO]:
    if is_stdout(destination):
        return open(STDOUT, "wb", closefd=False)
    return files.writing(destination)


def _rescue(output: Output, what: str = "It") -> str:
    """Write the output to another folder, which may be on another disk, and say where."""
    name = "output" if _goes_to_stream(output) else Path(output.destination or "").name
    for place in (home(), None):  # None is the system's temporary folder
        with suppress(OSError):
            if place:
                place.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="linspector-rescued-", dir=place))
            if not _attempt(Output(folder / name, output.write)):
                return f"{what} is kept as {folder / name}."
            folder.rmdir()
    return ""
