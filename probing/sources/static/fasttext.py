"""fastText's .bin models: settings, a vocabulary, then a row for each word and n-gram bucket."""

import re
import struct
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from probing.arrays import Floats, Indices
from probing.sources.io.files import CutShortError, File, damaged
from probing.sources.static.keys import Keys
from probing.sources.static.lookup import Lookup
from probing.sources.static.records import Records, decode_keys
from probing.sources.static.rows import Rows
from probing.sources.static.source import StaticSource
from probing.sources.static.stored_matrix import StoredMatrix
from probing.sources.static.subwords import END_OF_SENTENCE, ngram_buckets
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress

MAGIC = struct.pack("<i", 793712314)
SUPERVISED = 3
# The fields of Settings, with what only training needs skipped.
_SETTINGS = struct.Struct("<4x i i 24x i i i i 12x i i 12x q")
# The earliest models have no magic number, no version, and nothing on quantizing.
EARLY = 0
_EARLY_SETTINGS = struct.Struct("<i 20x i i i i i 12x i i i 8x")
_SHAPE = struct.Struct("<qq")
_COUNT_AND_TYPE_BYTES = 9
# floret's model has two more settings, so its -1 comes later. Its table of text has no words.
_FLORET = re.compile(re.escape(MAGIC) + rb".{88}\xff{8}|(\d+ ){6}< >\s", re.DOTALL)


class Settings(NamedTuple):
    version: int
    dimensions: int
    model: int
    buckets: int
    shortest: int
    longest: int
    entries: int  # words, then a classifier's labels
    words: int
    pruned_buckets: int  # -1 unless quantizing has pruned it


def open_file(file: File, options: Options) -> "FastText | None":
    if _FLORET.match(file.head):
        raise InputError(
            f"{file.name} is from floret, whose hashed rows Linspector does not read. In Python, "
            "give probing.probe the function `floret.load_model(PATH).get_word_vector`."
        )
    if not file.head.startswith(MAGIC):
        early = _early_settings(file.head)
        return FastText(file, early, options) if early else None
    if len(file.head) < _SETTINGS.size:
        raise CutShortError(file.name, "it ends inside fastText's header")
    return FastText(file, Settings(*_SETTINGS.unpack_from(file.head)), options)


def _early_settings(head: bytes) -> Settings | None:
    """Such a model shows only in that its settings make sense."""
    if len(head) < _EARLY_SETTINGS.size:
        return None
    dimensions, loss, model, *subwords, entries, words, labels = _EARLY_SETTINGS.unpack_from(head)
    if {loss, model} <= {1, 2, 3} and dimensions > 0 and 0 < words == entries - labels:
        buckets, shortest, longest = subwords
        return Settings(EARLY, dimensions, model, buckets, shortest, longest, entries, words, -1)
    return None


class FastText(StaticSource):
    format = "word vectors (fastText binary)"

    def __init__(self, file: File, settings: Settings, options: Options) -> None:
        super().__init__(file.name, settings.dimensions, options, settings.entries)
        self.is_early = not file.head.startswith(MAGIC)
        if not self.is_early and settings.version not in (11, 12):
            raise damaged(self.name, f"fastText has no format version {settings.version}")
        if settings.pruned_buckets >= 0:
            raise self._quantized()
        if not 0 < settings.words <= settings.entries or settings.buckets < 0:
            raise damaged(self.name, "the counts in its header contradict each other")
        if settings.buckets == 0 or (settings.version < 12 and settings.model == SUPERVISED):
            settings = settings._replace(longest=0)
        self.file = file
        self.settings = settings
        self._vocabulary_end: int | None = None  # known after a first pass

    def sees_spelling(self, layer: str) -> bool:
        return self.settings.longest > 0

    def crcs(self) -> list[bytes]:
        """Leaves out the output matrix, which may be gigabytes and is in no word's vector."""
        end = (
            self._vocabulary_end
            or self._read_vocabulary(Keys(self.name, Lookup([], self.options.language)))[1]
        )
        rows = self.settings.words + self.settings.buckets
        return [self.file.crcs(end + 1 + _SHAPE.size + 4 * rows * self.dimensions)]

    def read(self, keys: Keys, progress: Progress) -> Rows:
        kept, end = self._read_vocabulary(keys)
        self._vocabulary_end = end
        known = [key.decode("utf-8", "replace") for key in kept]
        unknown = keys.unknown_words(known) if self.settings.longest > 0 else []
        spellings = [normalize("NFC", word).encode(errors="replace") for word in unknown]
        own_rows = np.array(list(kept.values()), dtype=np.intp)
        vectors = self._average([*kept, *spellings], own_rows, self._matrix(end), progress)
        composed = dict(zip(unknown, vectors[len(known) :], strict=True))
        return Rows(known, vectors[: len(known)], from_subwords=composed)

    def _read_vocabulary(self, keys: Keys) -> tuple[dict[bytes, int], int]:
        """The rows of the selected words, and the offset where the vocabulary ends."""
        records = Records(self.name, rb"[^\0]*+\0", _COUNT_AND_TYPE_BYTES)
        kept: dict[bytes, int] = {}
        end = (_EARLY_SETTINGS if self.is_early else _SETTINGS).size
        with self.file.open() as content:
            content.seek(end)
            for _, batch in records.split(content.blocks()):
                entries = batch[: self.settings.entries - records.count]
                end += sum(map(len, entries)) + len(entries) * _COUNT_AND_TYPE_BYTES
                if words := entries[: max(self.settings.words - records.count, 0)]:
                    for position in keys.select(decode_keys(words)):
                        kept.setdefault(words[position][:-1], records.count + position)
                if records.count + len(entries) == self.settings.entries:
                    return kept, end
        raise CutShortError(self.name, "it ends inside its vocabulary")

    def _matrix(self, offset: int) -> StoredMatrix:
        header_bytes = _SHAPE.size if self.is_early else 1 + _SHAPE.size  # 1 says "quantized"
        with self.file.open() as content:
            content.seek(offset)
            if len(header := content.read(header_bytes)) < header_bytes:
                raise CutShortError(self.name, "it ends after its vocabulary")
        rows, dimensions = _SHAPE.unpack(header[-_SHAPE.size :])
        if header[: -_SHAPE.size] == b"\1":
            raise self._quantized()
        if (rows, dimensions) != (self.settings.words + self.settings.buckets, self.dimensions):
            raise damaged(self.name, "its matrix does not fit its vocabulary")
        labels = self.settings.entries - self.settings.words
        outputs = labels if self.settings.model == SUPERVISED else self.settings.words
        return StoredMatrix(
            self.file,
            offset + header_bytes,
            rows,
            dimensions,
            np.dtype("<f4"),
            bytes_after=header_bytes + 4 * outputs * dimensions,
        )

    def _average(
        self, words: list[bytes], own_rows: Indices, matrix: StoredMatrix, progress: Progress
    ) -> Floats:
        """The mean of each word's rows. The first words have `own_rows` besides their n-grams."""
        settings = self.settings
        whole = None if self.is_early else END_OF_SENTENCE
        owners, buckets = ngram_buckets(
            words, settings.shortest, settings.longest, settings.buckets, whole
        )
        owners = np.concatenate([np.arange(len(own_rows)), owners])
        rows = np.concatenate([own_rows, settings.words + buckets])
        order = np.argsort(rows)
        owners, rows = owners[order], rows[order]
        sums = np.zeros((len(words), self.dimensions), dtype=np.float32)
        with np.errstate(over="ignore", invalid="ignore"):  # reported as not finite
            for part, values in matrix.parts(rows, progress):
                _add_in_order(sums, owners[part], values)
            sums /= np.bincount(owners, minlength=len(words)).clip(1)[:, None].astype(np.float32)
        return sums

    def _quantized(self) -> InputError:
        return InputError(
            f"{self.name} is a quantized fastText model (.ftz), which Linspector does not read. "
            "Export it with `fasttext print-word-vectors MODEL < words.txt > out.vec`."
        )


def _add_in_order(sums: Floats, owners: Indices, values: Floats) -> None:
    """As `np.add.at`, which is several times as slow for whole rows."""
    left = np.arange(len(owners))
    while len(left):
        distinct, first = np.unique(owners[left], return_index=True)
        sums[distinct] += values[left[first]]
        left = np.delete(left, first)
