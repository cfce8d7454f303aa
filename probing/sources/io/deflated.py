"""A deflated file in a zip, read with ISA-L. zipfile offers only zlib, which is half as quick."""

import io
import struct
import zipfile
from pathlib import Path
from typing import Any

from isal import igzip_lib, isal_zlib

from probing.sources.io.content import BLOCK_BYTES

# Of the header before a file's data, only the lengths of the name and the extra field after it.
_LOCAL_HEADER = struct.Struct("<26xHH")


class DeflatedMember(io.RawIOBase):
    """Like zipfile, it stops at the size that the zip declares, and there checks the checksum."""

    def __init__(self, archive: Path, entry: zipfile.ZipInfo) -> None:
        self._file = archive.open("rb")
        self._file.seek(entry.header_offset)
        self._file.seek(sum(_LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
        self._entry = entry
        self._end = self._file.tell() + entry.compress_size
        self._inflater = igzip_lib.IgzipDecompressor()
        self._position = self._checksum = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), self._entry.file_size - self._position)
        data = b""
        while size and not data and not self._inflater.eof:
            data = self._inflater.decompress(self._more_input(), size)
        buffer[: len(data)] = data
        self._position += len(data)
        self._checksum = isal_zlib.crc32(data, self._checksum)
        is_at_end = self._inflater.eof or self._position == self._entry.file_size
        if is_at_end and self._checksum != self._entry.CRC:
            raise zipfile.BadZipFile(f"wrong checksum for {self._entry.filename!r}")
        return len(data)

    def _more_input(self) -> bytes:
        if not self._inflater.needs_input:
            return b""
        if packed := self._file.read(min(BLOCK_BYTES, self._end - self._file.tell())):
            return packed
        raise EOFError

    def close(self) -> None:
        self._file.close()
        super().close()
