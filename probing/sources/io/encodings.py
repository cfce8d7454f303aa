"""Undoing what a file was wrapped in: compression, and UTF-16."""

import io
from contextlib import ExitStack
from typing import Any

from probing_data.compression import DECOMPRESSORS, Decoders, unwrapped


class _Utf16AsUtf8(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._text = io.TextIOWrapper(stream, "utf-16", errors="replace", newline="")
        self._ready = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        ready = self._ready or self._text.read(len(buffer)).encode()
        size = min(len(ready), len(buffer))
        buffer[:size], self._ready = ready[:size], ready[size:]
        return size


_DECODERS: Decoders = {
    **DECOMPRESSORS,
    rb"\xff\xfe|\xfe\xff": lambda stream: io.BufferedReader(_Utf16AsUtf8(stream)),
}


def decoded(stream: Any, cleanup: ExitStack) -> Any:
    return unwrapped(stream, cleanup, _DECODERS)
