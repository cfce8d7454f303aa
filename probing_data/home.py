"""The folder that holds downloaded tasks, uploads and the database, and why writing may fail."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from probing_data.errors import InputError

_FULL = "Free some space"
_CAUSES = {
    errno.ENOSPC: ("its disk is full", _FULL),
    errno.EDQUOT: ("the disk quota is used up", _FULL),
    errno.EFBIG: ("a file would pass the limit on file size", "Raise that limit"),
    errno.EROFS: ("its disk is read-only", "Make it writable"),
    errno.EACCES: ("permission is denied", "Make it writable"),
    errno.EPERM: ("permission is denied", "Make it writable"),
    errno.EEXIST: ("a file stands where a folder should be", "Move that file"),
    errno.ENOTDIR: ("a file stands where a folder should be", "Move that file"),
}

# SQLite has only words for them.
_SQLITE = {"database or disk is full": errno.ENOSPC, "write a readonly database": errno.EROFS}


def home() -> Path:
    chosen = os.environ.get("LINSPECTOR_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("linspector")


@contextmanager
def writing_in(folder: Path, variable: str = "LINSPECTOR_HOME") -> Iterator[None]:
    """Turn a failure to write into an `InputError` that names its cause. Others pass through.

    `variable` is the environment variable that chooses `folder`.
    """
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        # A visitor of the site can put nothing right, and is not told the server's paths.
        if os.environ.get("LINSPECTOR_FOR_VISITOR") and (told := servers_fault(error, folder)):
            raise InputError(told) from error
        if number := _storage_errno(error, folder):
            cause, remedy = _CAUSES[number]
            raise InputError(
                f"Cannot write to {folder}: {cause}. {remedy}, or set {variable} to another folder."
            ) from error
        raise


def servers_fault(error: Exception, folder: Path) -> str | None:
    """What a visitor is told, if `error` is a failure to write to `folder`."""
    if number := _storage_errno(error, folder):
        cause, _ = _CAUSES[number]
        return f"The server cannot save files: {cause}. Try again later, or tell its operator."
    return None


def check_writable(folder: Path) -> None:
    """Refuse a folder that takes no file, with the cause."""
    with writing_in(folder), tempfile.TemporaryFile(dir=folder) as file:
        file.write(bytes(1 << 16))


def _storage_errno(error: BaseException | None, folder: Path) -> int | None:
    """Libraries wrap the system's error in their own, and those in Rust keep only its text."""
    while error:
        for number in _CAUSES:
            if isinstance(error, OSError) and error.errno == number:
                return number if _concerns(error, folder) else None
            if f"(os error {number})" in str(error):
                return number
        for words, number in _SQLITE.items():
            if words in str(error):
                return number
        error = error.__cause__ or error.__context__
    return None


def _concerns(error: OSError, folder: Path) -> bool:
    """A firewall, or a file that we only read, can deny permission too."""
    if error.errno not in (errno.EACCES, errno.EPERM):
        return True
    if not error.filename:
        return False
    path, folder = Path(os.fsdecode(error.filename)).resolve(), folder.resolve()
    return path.is_relative_to(folder) or folder.is_relative_to(path)


def gigabytes(setting: str, default: float) -> int:
    """The environment variable `setting`, in bytes."""
    typed = os.environ.get(setting, "").strip()
    with suppress(ValueError, OverflowError):
        if (size := float(typed or default)) >= 0:
            return int(size * 1e9)
    raise InputError(f"{setting} is '{typed}', but it must be a number of gigabytes, 0 or more.")
