"""stdout and stderr that never stop the work, as a reader such as `head` would by leaving."""

import io
import sys
from typing import Any, TextIO, cast


class _LossyFile(io.FileIO):
    """Drops what cannot be written, and remembers why, unless the reader has just left."""

    failure: OSError | None = None

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except BrokenPipeError:
            pass
        except OSError as error:
            self.failure = error
        return len(content)


def guard_streams() -> None:
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)


def stdout_failure() -> OSError | None:
    """Return why some of what was printed is missing, such as a full disk."""
    sys.stdout.flush()
    raw = getattr(sys.stdout.buffer, "raw", None)
    return raw.failure if isinstance(raw, _LossyFile) else None


def _guarded(stream: Any) -> TextIO:
    errors = "backslashreplace"  # a result must not be lost to an ASCII locale
    if stream is None:  # closed before the start
        return io.TextIOWrapper(io.BytesIO(), errors=errors)
    if stream.isatty():
        stream.reconfigure(errors=errors)
        return cast(TextIO, stream)
    raw = _LossyFile(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(raw), stream.encoding, errors, line_buffering=True)
