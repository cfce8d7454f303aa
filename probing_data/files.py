"""Writing a user's file whole or not at all."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

# These name a stream that is open already. Where it leads to a file, that must not be replaced.
DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open descriptor, and so no file to replace."""
    return path.as_posix().startswith(DESCRIPTORS) or (path.exists() and not path.is_file())


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends well. Until then `path` is intact.

    A symbolic link is followed, and an earlier file's permissions are kept. A stream, and a file
    that may be written but not replaced, are written in place.
    """
    path = Path(path).expanduser()
    if is_stream(path):
        with path.open("ab") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if not os.access(target.parent, os.W_OK):  # a missing folder too, so the error names `path`
        with path.open("wb") as file:
            yield file
        return
    draft = target.with_name(f".linspector-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            _copy_access(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(target, draft)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: str | os.PathLike[str], content: bytes | str) -> None:
    with writing(path) as file:
        file.write(encoded(content))


def encoded(content: bytes | str) -> bytes:
    """UTF-8. A result may quote a file name that is not, and must not be lost to that."""
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def _copy_access(earlier: Path, draft: Path) -> None:
    with suppress(OSError):  # there is no earlier file, or its file system has no such rights
        status = earlier.stat()
        draft.chmod(stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(draft, -1, status.st_gid)  # which succeeds more often than the next
            os.chown(draft, status.st_uid, -1)


def _replace(target: Path, draft: Path) -> None:
    try:
        draft.replace(target)
    except OSError as error:
        # A file that is mounted into a container, or a colleague's in a sticky folder.
        if error.errno not in (errno.EBUSY, errno.EPERM):
            raise
        shutil.copyfile(draft, target)
