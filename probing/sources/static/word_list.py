"""The list of words that belongs to a matrix, found among the files beside it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from probing.schema import Notice
from probing.sources.io.files import File
from probing.sources.static.keys import Keys
from probing.sources.static.word_files import Batches, is_labelled, readings
from probing.sources.unreadable import MissingPartError
from probing_data.errors import InputError

MAX_BYTES_A_WORD = 1_000
MAX_CANDIDATES = 100
WORDS, FOUND = "words", "found"  # the arrays that `embed` saves with the layers


@dataclass(frozen=True)
class WordList:
    file: File
    batches: Callable[[], Batches]
    notices: tuple[Notice, ...]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.batches())

    def select(self, keys: Keys) -> dict[int, str]:
        """The selected words by their rows, in order. Of duplicates, a second is a stand-in."""
        selected: dict[int, str] = {}
        times: dict[str, int] = {}
        seen = 0
        for batch in self.batches():
            for position in keys.select(batch):
                word = batch[position]
                times[word] = times.get(word, 0) + 1
                if times[word] <= 2:
                    selected[seen + position] = word
            seen += len(batch)
        return selected


def arrays_with(matrix: File) -> dict[str, File]:
    """The arrays of the matrix's own .npz or folder, by name. It is one of them."""
    if not matrix.name.endswith(".npy"):
        return {}
    place = matrix.name.removesuffix(matrix.base_name)
    return {
        file.base_name.removesuffix(".npy"): file
        for file in matrix.neighbours()
        if file.name == place + file.base_name and file.name.endswith(".npy")
    }


def find_word_list(matrix: File, rows: int) -> WordList:
    """The one list beside `matrix` that has `rows` words."""
    lists: list[WordList] = []
    counts: dict[str, int] = {}
    tasks: list[str] = []
    arrays = arrays_with(matrix)
    packed = arrays if FOUND in arrays or not matrix.path else {}  # a large .npz is unpacked
    # Where an .npz has its own words, nothing beside it can be the list.
    has_words = WORDS in packed and readings(packed[WORDS])
    most = 3 * rows + 10  # lines, with blank ones and a header
    for file in [packed[WORDS]] if has_words else _candidates(matrix, rows):
        with suppress(InputError):  # an unrelated file need not be readable
            for batches in readings(file):
                count = _count(batches(), most)
                if count == rows and _may_be_a_task(file, matrix):
                    tasks.append(file.base_name)
                    break
                counts.setdefault(file.base_name, count)
                if count == rows:
                    notices = () if file in packed.values() else (_pairing(file),)
                    lists.append(WordList(file, batches, notices))
                if count == rows or not rows // 2 <= count <= most:
                    break
    if not lists:
        raise _not_a_list(matrix, tasks[0]) if tasks else _missing(matrix, rows, counts)
    if len(lists) > 1:
        lists = [words for words in lists if _stem(words.file) == _stem(matrix)] or lists
    if any(any(map(str.__ne__, lists[0], other)) for other in lists[1:]):
        names = " and ".join(words.file.base_name for words in lists[:5])
        raise InputError(
            f"Each of {names} has as many words as {matrix.name} has rows. Keep only the right "
            f"one beside it, or name that one {_stem(matrix)}.words.txt."
        )
    return lists[0]


def _candidates(matrix: File, rows: int) -> list[File]:
    """In a crowded folder, those with a likely name come first."""
    largest = (rows + 10) * MAX_BYTES_A_WORD
    files = [f for f in matrix.neighbours() if f.name != matrix.name and f.size <= largest]
    hints = (_stem(matrix), "word", "vocab", "meta", "token", "label", "key")
    files.sort(key=lambda file: not any(hint in file.base_name for hint in hints))
    return files[:MAX_CANDIDATES]


def _may_be_a_task(file: File, matrix: File) -> bool:
    """The projector's metadata and some vocabularies have labels too, but their names tell."""
    names = rf"metadata|(?<![a-z])meta(?![a-z])|vocab|^{re.escape(_stem(matrix))}\.words\."
    return not re.search(names, file.base_name, re.IGNORECASE) and is_labelled(file)


def _pairing(file: File) -> Notice:
    text = (
        f"The rows were paired, in order, with the words of {file.base_name}, which has as many. "
        "If the vectors were made from another list, the result is wrong."
    )
    return Notice("word-list", text)


def _count(batches: Batches, enough: int) -> int:
    """Stops past `enough`, because the training corpus may lie beside the matrix too."""
    count = 0
    for batch in batches:
        if (count := count + len(batch)) > enough:
            break
    return count


def _stem(file: File) -> str:
    return file.base_name.partition(".")[0]


def _not_a_list(matrix: File, table: str) -> InputError:
    return MissingPartError(
        f"{matrix.name} is a matrix without its word list. {table} has as many rows, but it has "
        "labels, as a task does, and may be in another order. Put the matrix's own words beside "
        f"it, one a line. If {table} does list them in order, copy it to {_stem(matrix)}.words.txt."
    )


def _missing(matrix: File, rows: int, counts: dict[str, int]) -> InputError:
    nearest = min(counts, key=lambda name: abs(counts[name] - rows), default=None)
    if nearest and 2 * abs(counts[nearest] - rows) <= rows:
        return InputError(
            f"{matrix.name} has {rows:,} rows, but {nearest} lists {counts[nearest]:,} words. "
            "The list must have one word for each row, in order, and that includes padding rows."
        )
    return MissingPartError(
        f"{matrix.name} is a matrix of {rows:,} rows without its word list. Give it together with "
        f"a text file of {rows:,} words, one a line, in the same folder or archive. In an .npz, "
        "save the words as `numpy.array(words, dtype=str)`: an array of objects is a pickle."
    )
