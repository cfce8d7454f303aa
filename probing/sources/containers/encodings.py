"""Undoing what a file was wrapped in: compression, and UTF-16."""

import bz2
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from isal import igzip, isal_zlib

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_WRAPPINGS = 3  # some servers compress a compressed file again
DECODING_ERRORS: tuple[Any, ...] = (zlib.error, isal_zlib.error, lzma.LZMAError, zstd.ZstdError)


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


_DECODERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": igzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.BZ2File,
    rb"\xfd7zXZ\x00": lzma.LZMAFile,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.ZstdFile,
    rb"\xff\xfe|\xfe\xff": lambda stream: io.BufferedReader(_Utf16AsUtf8(stream)),
}


def decoded(stream: Any, cleanup: ExitStack) -> Any:
    """A stream of what `stream` holds; the stream itself if that is not wrapped in anything."""
    for _ in range(MAX_WRAPPINGS):
        start = stream.peek(16)
        decoder = next((_DECODERS[magic] for magic in _DECODERS if re.match(magic, start)), None)
        if not decoder:
            break
        stream = cleanup.enter_context(decoder(stream))
    return stream
