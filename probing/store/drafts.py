"""A file that is being written. It becomes an entry by one renaming, or else it is deleted."""

import errno
import os
import shutil
import sys
import weakref
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Self

SUFFIX = ".draft"


class Draft:
    """Its `file` stays open as long as the object lives, even when it has lost its name."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{os.urandom(16).hex()}{SUFFIX}"
        self.file: BinaryIO = self.path.open("x+b")
        self._delete = weakref.finalize(self, _delete, self.file, self.path)
        with suppress(OSError):  # not every file system has locks
            lock(self.file)

    def reserve(self, size: int) -> None:
        """Writing to a mapped file on a full disk would kill the process without a message."""
        if size > shutil.disk_usage(self.path.parent).free:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self.file.truncate(size)
        if size and hasattr(os, "posix_fallocate"):  # which knows of a user's quota, too
            try:
                os.posix_fallocate(self.file.fileno(), 0, size)
            except OSError as error:
                if error.errno not in (errno.EINVAL, errno.EOPNOTSUPP):
                    raise

    def drop_name(self) -> None:
        """So that nothing is left, even if the process is killed."""
        with suppress(OSError):
            self.path.unlink()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._delete()


def delete_if_abandoned(path: Path) -> None:
    """A process that was killed holds no lock."""
    with suppress(OSError):
        with path.open("r+b") as file:
            if not file.read(1):  # it is new, and about to be locked
                return
            lock(file)
        path.unlink()


def lock(file: BinaryIO, *, shared: bool = False) -> None:
    """Until it is closed. A shared lock waits, and the other raises `OSError` if it is taken."""
    if sys.platform != "win32":  # where an open file cannot be deleted anyway
        import fcntl

        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _delete(file: BinaryIO, path: Path) -> None:
    with suppress(OSError):
        file.close()
    with suppress(OSError):
        path.unlink()
