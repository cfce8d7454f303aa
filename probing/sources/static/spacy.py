"""The vectors in a spaCy model's `vocab` folder: a matrix, its rows by hash, and the strings."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from probing.sources.io.files import File, damaged
from probing.sources.static.array_headers import npy_array
from probing.sources.static.keys import Keys
from probing.sources.static.matrix import holds_vectors
from probing.sources.static.rows import Rows
from probing.sources.static.source import StaticSource
from probing.sources.static.stored_matrix import StoredMatrix
from probing.sources.static.word_files import read_json, read_whole
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress

ROWS, STRINGS, SETTINGS = "key2row", "strings.json", "vectors.cfg"
_MURMUR, _SHIFT = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
# spaCy's own labels have these numbers in place of hashes, and are not in its list of strings.
_RELATIONS = """acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm conj cop csubj
csubjpass dep det dobj expl hmod hyph infmod intj iobj mark meta neg nmod nn npadvmod nsubj
nsubjpass num number oprd obj obl parataxis partmod pcomp pobj poss possessive preconj prep prt
punct quantmod relcl rcmod root xcomp acl"""
_SYMBOLS = {64: "ID", 101: "X", **dict(enumerate(_RELATIONS.split(), 398))}


def open_file(file: File, options: Options) -> "Spacy | None":
    if not ((matrix := npy_array(file)) and holds_vectors(matrix)):
        return None
    beside = {other.base_name: other for other in file.neighbours()}
    if SETTINGS in beside and b'"floret"' in beside[SETTINGS].head:
        raise InputError(
            f"{file.name} holds floret vectors, which have no list of words. Probe them in Python "
            "with `probing.probe(spacy.load(NAME).vocab.get_vector, language=…)`."
        )
    if ROWS not in beside or STRINGS not in beside:
        return None
    if not matrix.rows:
        raise InputError(
            f"{file.name} is empty: this spaCy model has no word vectors, like all whose names end "
            "in sm or trf. Use one whose name ends in md or lg."
        )
    return Spacy(matrix, beside, options)


class Spacy(StaticSource):
    format = "word vectors (spaCy)"

    def __init__(self, matrix: StoredMatrix, beside: Mapping[str, File], options: Options) -> None:
        super().__init__(matrix.file.name, matrix.dimensions, options, matrix.rows)
        self.matrix = matrix
        self.beside = beside

    def crcs(self) -> list[bytes]:
        return [self.matrix.file.crcs(), self.beside[ROWS].crcs(), self.beside[STRINGS].crcs()]

    def read(self, keys: Keys, progress: Progress) -> Rows:
        words = self._select(keys)
        word_of = dict(zip(string_hashes(words), words, strict=True)) | _SYMBOLS
        # In a pruned model many words share a row, and their own order breaks the tie.
        kept = sorted(self._rows_of(word_of), key=lambda pair: pair[1])
        rows = np.array([row for _, row in kept], dtype=np.intp)
        return Rows([word for word, _ in kept], self.matrix.take(rows, progress))

    def _select(self, keys: Keys) -> list[str]:
        strings = read_json(file := self.beside[STRINGS])
        if not isinstance(strings, list) or not {str}.issuperset(map(type, strings)):
            raise damaged(file.name, "it is not a list of strings")
        batches = (strings[start : start + 50_000] for start in range(0, len(strings), 50_000))
        return [batch[position] for batch in batches for position in keys.select(batch)]

    def _rows_of(self, word_of: Mapping[int, str]) -> list[tuple[str, int]]:
        import msgpack

        data = read_whole(file := self.beside[ROWS])
        with suppress(ValueError, TypeError, KeyError):
            table = msgpack.unpackb(
                data,
                strict_map_key=False,
                object_pairs_hook=lambda pairs: [pair for pair in pairs if pair[0] in word_of],
            )
            kept = [(word_of[key], row) for key, row in table]
            if all(isinstance(row, int) and 0 <= row < self.matrix.rows for _, row in kept):
                return kept
        raise damaged(file.name, "it does not map the words to the rows of the matrix")


def string_hashes(words: Sequence[str]) -> list[int]:
    """MurmurHash64A with the seed 1, under which spaCy files a string."""
    encoded = [word.encode(errors="replace") for word in words]
    sizes = np.array(list(map(len, encoded)), dtype=np.intp)
    hashes = np.uint64(1) ^ sizes.astype(np.uint64) * _MURMUR
    for size in np.unique(sizes[sizes > 0]).tolist():
        group = np.flatnonzero(sizes == size)
        padded = b"".join([encoded[word] + bytes(-size % 8) for word in group.tolist()])
        state = hashes[group]
        for number, chunk in enumerate(np.frombuffer(padded, "<u8").reshape(len(group), -1).T):
            is_whole = number < size // 8
            state = (state ^ (_fold(chunk * _MURMUR) * _MURMUR if is_whole else chunk)) * _MURMUR
        hashes[group] = state
    return [int(value) for value in _fold(_fold(hashes) * _MURMUR)]


def _fold(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return values ^ values >> _SHIFT
