"""Undoing gzip, bzip2, xz and Zstandard, which are known by their first bytes."""

import bz2
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, TypeAlias

from isal import igzip, isal_zlib

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Decoders: TypeAlias = Mapping[bytes, Callable[[Any], Any]]

MAX_WRAPPINGS = 3  # some servers compress a compressed file again
# ISA-L overflows on a gzip header of over 512 KiB.
DECODING_ERRORS: tuple[Any, ...] = (
    zlib.error,
    isal_zlib.error,
    OverflowError,
    lzma.LZMAError,
    zstd.ZstdError,
)
ZSTD_READ_BYTES = 1 << 18


class _InLargeReads:
    """Python's decoders ask for 8 KB at a time, so a quick one mostly waits for the interpreter.

    Not for bzip2 and xz, which take a later stream for padding if its first read is damaged.
    """

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int) -> Any:
        return self._stream.read(max(size, ZSTD_READ_BYTES))

    def seekable(self) -> Any:
        return self._stream.seekable()


def _open_zstd(stream: Any) -> Any:
    reader: Any = _InLargeReads(stream)
    return zstd.ZstdFile(reader)


DECOMPRESSORS: Decoders = {
    rb"\x1f\x8b\x08": igzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.BZ2File,
    rb"\xfd7zXZ\x00": lzma.LZMAFile,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _open_zstd,
}


def unwrapped(stream: Any, cleanup: ExitStack, decoders: Decoders = DECOMPRESSORS) -> Any:
    """A stream of what `stream` holds; the stream itself if that is not wrapped in anything."""
    for _ in range(MAX_WRAPPINGS):
        start = stream.peek(16)
        decoder = next((decoders[magic] for magic in decoders if re.match(magic, start)), None)
        if not decoder:
            break
        stream = cleanup.enter_context(decoder(stream))
    return stream
