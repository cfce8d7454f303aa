"""word2vec's binary format: a header, then each word, a space and its float32 values."""

import re
from itertools import accumulate, chain

import numpy as np

from probing.sources.io.files import CutShortError, File
from probing.sources.static.keys import UNDECODED, Keys
from probing.sources.static.records import Records, decode_keys
from probing.sources.static.rows import KeptRows, Rows, row_count_notice
from probing.sources.static.source import StaticSource
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress

_START = re.compile(rb"(\d{1,18}) (\d{1,18}) ?\r?\n(?=([^ \0]*) )")
_KEY = rb"[^ ]*+ "
# Only a line feed after the row can tell a space inside a key from the one that ends it.
_KEY_WITH_SPACES = _KEY + rb"(?:[^\0- ]*+ ){0,15}?"
_NOT_TEXT = re.compile(f"[\0-\x08\x0e-\x1f{UNDECODED}]")
_IMPLAUSIBLE = 1e12  # what letters come to when they are read as a float


def open_file(file: File, options: Options) -> "BinaryVectors | None":
    start = _START.match(file.head)
    if start and _NOT_TEXT.search(file.head[start.end(3) :].decode("utf-8", "replace")):
        return BinaryVectors(file, start, options)
    return None


class BinaryVectors(StaticSource):
    format = "word vectors (word2vec binary)"

    def __init__(self, file: File, start: re.Match[bytes], options: Options) -> None:
        self.promised = int(start[1])
        super().__init__(file.name, int(start[2]), options, self.promised)
        self.file = file
        self.start = start.end()
        self.row_bytes = 4 * self.dimensions
        # word2vec ends each row with a line feed, and gensim does not.
        row = rb"(?:%b.{%d}\n)" % (_KEY_WITH_SPACES, self.row_bytes)
        first_rows = re.compile(rb"%b.{%d}\n|%b{3}" % (_KEY, self.row_bytes, row), re.DOTALL)
        self.row_end = b"\n" if first_rows.match(file.head, self.start) else b""
        self._check_first_keys()

    def read(self, keys: Keys, progress: Progress) -> Rows:
        kept, records = KeptRows(self.dimensions), self._records()
        with self.file.open(progress) as content:
            content.seek(self.start)
            for data, raw_keys in records.split(content.blocks()):
                self._keep(kept, keys, records, data, raw_keys)
        # The last row needs no line feed.
        for data, raw_keys in records.split([self.row_end]):
            self._keep(kept, keys, records, data, raw_keys)
        if len(records.rest) > self.row_bytes + 1000:
            raise records.out_of_step()
        if records.rest.strip(b"\r\n"):
            raise CutShortError(f"{self.name}, row {records.count + 1:,}", "it is incomplete")
        return kept.rows(row_count_notice(self.name, self.promised, records.count))

    def _records(self) -> Records:
        key = _KEY_WITH_SPACES if self.row_end else _KEY
        return Records(self.name, key, self.row_bytes, self.row_end)

    def _keep(
        self, kept: KeptRows, keys: Keys, records: Records, data: bytes, raw_keys: list[bytes]
    ) -> None:
        words = decode_keys(raw_keys)
        key_bytes = list(accumulate(map(len, raw_keys)))
        for row in keys.select(words):
            start = key_bytes[row] + row * records.after_key
            values = data[start : start + self.row_bytes]
            following = words[row + 1] if row + 1 < len(words) else UNDECODED
            sound = self.row_end or not _NOT_TEXT.search(following) or not _is_shifted(values)
            kept.add(words[row], values if sound else None, records.count + row + 1)

    def _check_first_keys(self) -> None:
        """Where the rows are not as wide as the header says, values are taken for keys."""
        batches = self._records().split([self.file.head[self.start :]])
        words = list(chain.from_iterable(decode_keys(keys[:100]) for _, keys in batches))
        garbled = sum(len(word) > 3 and bool(re.search("[\0-\x1f]", word)) for word in words)
        if garbled > 1 and 3 * garbled > len(words):
            raise InputError(
                f"The rows of {self.name} are not the {self.dimensions:,} float32 values that its "
                "header promises. Export the vectors again, as float32 or as text."
            )


def _is_shifted(values: bytes) -> bool:
    """A space inside a key shifts the rest of the key into the row, and the row into the next."""
    return bool((np.abs(np.frombuffer(values, dtype="<f4")) > _IMPLAUSIBLE).any())
