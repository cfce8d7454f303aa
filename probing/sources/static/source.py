"""What all tables of static word vectors share, whatever holds them."""

import hashlib
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from probing.arrays import Flags, Floats
from probing.schema import Notice
from probing.sources.base import Extraction, Identity, Layer, UnloadedSource
from probing.sources.io.checksum import fingerprint_of
from probing.sources.io.files import File
from probing.sources.static.keys import Keys
from probing.sources.static.lookup import Lookup
from probing.sources.static.rows import Rows
from probing.sources.static.sentences import WordMeans
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target, WholeSentence, word_of

LAYER = "vectors"
MAX_DIMENSIONS = 20_000
MAX_ROWS = 1_000_000_000
DAMAGED_EXAMPLES = 5


class StaticSource(UnloadedSource):
    place: ClassVar[str] = "row"  # what `Rows.places` count
    file: File  # a format with more files, or none, has its own `crcs` or `identify`

    def __init__(self, name: str, dimensions: int, options: Options, rows: int | None = 0) -> None:
        """`rows` is what the file's header claims."""
        if not 0 < dimensions <= MAX_DIMENSIONS:
            raise InputError(
                f"{name} has vectors of {dimensions:,} dimensions; the limit is 1 to "
                f"{MAX_DIMENSIONS:,}. Check that each row holds one word and its vector."
            )
        if not 0 <= (rows or 0) <= MAX_ROWS:
            raise InputError(
                f"The header of {name} claims {rows:,} rows; the limit is {MAX_ROWS:,}. "
                "Correct the header, or export the vectors again."
            )
        self.name = name
        self.dimensions = dimensions
        self.layers = (Layer(LAYER, dimensions),)
        self.options = options

    @abstractmethod
    def read(self, keys: Keys, progress: Progress) -> Rows:
        """The rows that `keys` selects."""

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        if not any(isinstance(target, WholeSentence) for target in targets):
            return self._look_up(list(map(word_of, targets)), progress)
        means = WordMeans(targets)
        of_words = self._look_up(means.words, progress)
        table, known = of_words.vectors[LAYER], of_words.found
        vectors, found = means(table, known)
        return replace(
            of_words,
            vectors={LAYER: vectors},
            found=found,
            notices=(*of_words.notices, means.notice(self.name, table, known)),
            vectors_checksum=checksum_of(vectors),
        )

    def _look_up(self, words: Sequence[str], progress: Progress) -> Extraction:
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        keys = Keys(self.name, Lookup(list(numbers), self.options.language))
        rows = self.read(keys, progress)
        finite = self._finite(rows)
        notices = (*rows.notices, *keys.notices(), *self._damage(rows, finite, keys))

        usable = np.flatnonzero(finite)
        known = None if rows.known is None else rows.known[usable]
        positions, summary = keys.resolve([rows.keys[row] for row in usable.tolist()], known)
        positions = positions[[numbers[word] for word in words]]
        found = positions >= 0
        filled, used = np.flatnonzero(found), usable[positions[found]]
        vectors = np.zeros((len(words), self.dimensions), dtype=np.float32)
        for start in range(0, len(used), 1024):  # in pieces, so that no third copy is made
            vectors[filled[start : start + 1024]] = rows.vectors[used[start : start + 1024]]
        if rows.known is not None:
            found[filled] = rows.known[used]
        if rows.from_subwords:
            notices += (self._fill_from_subwords(vectors, words, rows),)
        return Extraction(
            {LAYER: vectors},
            found,
            lookup=summary,
            notices=notices,
            vectors_checksum=checksum_of(vectors),
        )

    def crcs(self) -> list[bytes]:
        """The checksums of each file that decides the vectors."""
        return [self.file.crcs()]

    def identify(self) -> Identity | None:
        return Identity(fingerprint_of(self.crcs()), "files")

    def sees_spelling(self, layer: str) -> bool:
        return False

    def _finite(self, rows: Rows) -> Flags:
        finite: Flags = np.all(np.isfinite(rows.vectors), axis=1)
        if len(finite) and not finite.any():
            raise InputError(
                f"{self.name} has no finite values for these words: each of their rows is NaN, "
                "infinite or malformed. If training diverged, export an earlier epoch."
            )
        return finite

    def _damage(self, rows: Rows, finite: Flags, keys: Keys) -> list[Notice]:
        if finite.all():
            return []
        # A row is needed only if a word would have got it, had it been sound.
        needed = np.unique(keys.resolve(rows.keys)[0])
        damaged = [row for row in needed.tolist() if row >= 0 and not finite[row]]
        if not damaged:
            return []
        examples = tuple(
            rows.keys[row] + (f" ({self.place} {rows.places[row]:,})" if rows.places else "")
            for row in damaged[:DAMAGED_EXAMPLES]
        )
        count = "1 needed row is" if len(damaged) == 1 else f"{len(damaged):,} needed rows are"
        text = f"In {self.name}, {count} malformed or not finite, and left out."
        return [Notice("damaged-rows", text, examples)]

    def _fill_from_subwords(self, vectors: Floats, words: Sequence[str], rows: Rows) -> Notice:
        for row, word in enumerate(words):
            if (vector := rows.from_subwords.get(word)) is not None:
                vectors[row] = vector
        if not np.isfinite(vectors).all():
            raise InputError(
                f"{self.name} has subword vectors that are NaN or infinite. "
                "If training diverged, use an earlier epoch."
            )
        return Notice(
            "subwords",
            f"{len(rows.from_subwords):,} words are not in the vocabulary of {self.name} and got "
            "their vectors from its subwords. Coverage counts only words of the vocabulary.",
        )


def checksum_of(vectors: Floats) -> str:
    """Equal for equal numbers. Text formats may lose the sign of a zero, so it is dropped here."""
    for start in range(0, len(vectors), 64):
        # The rows of unknown words take no memory for as long as nothing is written to them.
        if (piece := vectors[start : start + 64]).view(np.uint32).max():
            piece += 0.0
    return hashlib.sha256(vectors.data).hexdigest()
