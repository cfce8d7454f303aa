"""Binary records that hold a word of any length and then a fixed number of bytes."""

import re
from collections.abc import Iterable, Iterator

from probing.sources.io.files import damaged

MAX_KEY_BYTES = 1 << 16


class Records:
    """Splits a stream into records, with no Python step for each of them."""

    def __init__(self, name: str, key: bytes, payload_bytes: int, end: bytes = b"") -> None:
        """`key` is the pattern of a key with the mark after it, and `end` follows the payload."""
        self.name = name
        self.after_key = payload_bytes + len(end)
        self.count = 0
        self.rest = b""  # what follows the last whole record
        # Without the second branch, the search would skip over what is no record.
        self._pattern = re.compile(rb"(%b).{%d}%b|.+" % (key, payload_bytes, end), re.DOTALL)

    def split(self, blocks: Iterable[bytes]) -> Iterator[tuple[bytes, list[bytes]]]:
        """Bytes that start with whole records, and the keys of those records with their marks."""
        for block in blocks:
            data = self.rest + block
            keys = self._pattern.findall(data)
            if keys and not keys[-1]:
                del keys[-1]
            self.rest = data[sum(map(len, keys)) + len(keys) * self.after_key :]
            if keys:
                yield data, keys
            self.count += len(keys)
            if len(self.rest) > self.after_key + MAX_KEY_BYTES:
                raise self.out_of_step()

    def out_of_step(self) -> Exception:
        return damaged(self.name, f"row {self.count + 1:,} is not as long as the header says")


def decode_keys(keys: list[bytes]) -> list[str]:
    """The keys without the one-byte mark that ends each."""
    mark = keys[0][-1:].decode()
    words = b"".join(keys).decode("utf-8", "replace").split(mark)[:-1]
    if len(words) == len(keys):
        return words
    return [key[:-1].decode("utf-8", "replace") for key in keys]
