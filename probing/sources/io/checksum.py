"""A hash of a file's content that costs next to nothing while the file is read.

It is the SHA-256 of the CRC-32 of each mebibyte. SHA-256 alone would take about as long as the
reading, and a browser cannot stream it. This tells models apart, but does not resist forgery.
static/js/checksum.js is the page's twin.
"""

import hashlib
from collections.abc import Iterable
from typing import Self

from isal.isal_zlib import crc32

BLOCK_BYTES = 1 << 20


class Checksum:
    """Covers the first `size` bytes of some content, and grows as more of it is added."""

    def __init__(self) -> None:
        self.size = 0
        self.is_complete = False
        self._crcs: list[int] = []

    @classmethod
    def whole(cls, crcs: bytes, size: int) -> Self:
        checksum = cls()
        checksum.size, checksum.is_complete = size, True
        checksum._crcs = [int.from_bytes(crcs[at : at + 4]) for at in range(0, len(crcs), 4)]
        return checksum

    def add(self, data: bytes | memoryview) -> None:
        rest = memoryview(data).cast("B")
        while rest:
            if not (filled := self.size % BLOCK_BYTES):
                self._crcs.append(0)
            part, rest = rest[: BLOCK_BYTES - filled], rest[BLOCK_BYTES - filled :]
            self._crcs[-1] = crc32(part, self._crcs[-1])
            self.size += len(part)

    def crcs(self, blocks: int | None = None) -> bytes:
        """Four bytes for each of the first `blocks`, or for all of them."""
        return b"".join(crc.to_bytes(4, "big") for crc in self._crcs[:blocks])


def fingerprint_of(contents: Iterable[bytes]) -> str:
    """One hash for the `crcs` of several contents."""
    return hashlib.sha256(b"".join(contents)).hexdigest()
