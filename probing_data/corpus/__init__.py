"""A labelled corpus: sentences, each with one label, from a file as people save it."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

from probing_data.corpus.columns import Columns, Labelled
from probing_data.corpus.formats import labelled_rows
from probing_data.errors import InputError
from probing_data.labels import check_spellings, plain, without_decimals
from probing_data.tables import MAX_TITLE_ROWS

EXAMPLE_CORPUS = Path(__file__).parent / "wordnet-train.txt"
EXAMPLE_TEST = Path(__file__).parent / "wordnet-test.txt"

MAX_ROWS = 2_000_000
MAX_LABELS = 1000
MAX_LABEL_CHARACTERS = 100
MAX_CHARACTERS = 50_000


@dataclass(frozen=True)
class Corpus:
    name: str
    sentences: list[str]  # never blank
    labels: list[str]

    def select(self, rows: Sequence[int]) -> "Corpus":
        sentences = [self.sentences[row] for row in rows]
        return Corpus(self.name, sentences, [self.labels[row] for row in rows])

    def record(self) -> dict[str, Any]:
        """What a result says of it. The checksum is equal for equal rows, in any file format."""
        digest = hashlib.sha256()
        for label, sentence in zip(self.labels, self.sentences, strict=True):
            digest.update(f"{label}\t{sentence}\n".encode())
        return {"name": self.name, "rows": len(self.labels), "checksum": digest.hexdigest()}


CorpusLike: TypeAlias = Corpus | str | os.PathLike[str]


def as_corpus(
    corpus: CorpusLike, columns: Columns | None = None, known: Collection[str] = ()
) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else read_corpus(corpus, columns, known)


def read_corpus(
    path: str | os.PathLike[str], columns: Columns | None = None, known: Collection[str] = ()
) -> Corpus:
    """`known` are the labels of the model or the training corpus that this one goes with."""
    file = Path(path).expanduser()
    rows, may_have_heading = labelled_rows(file, columns or Columns())
    if len(rows) > MAX_ROWS:
        raise InputError(f"{file.name} has over {MAX_ROWS:,} rows. Use a sample of them.")
    spelled = {plain(label): label for label in known}
    tidy = {label: without_decimals(_tidy(label)) for label in {row.label for row in rows}}
    tidy = {raw: x if x in known else spelled.get(plain(x), x) for raw, x in tidy.items()}
    for at, (line, label, sentence) in enumerate(rows):  # in place, to hold the text only once
        rows[at] = Labelled(line, tidy[label], _tidy(sentence))
    if may_have_heading:
        del rows[: _heading(rows, known)]
    _check_rows(file.name, rows)
    _check_labels(file.name, rows, known)
    return Corpus(file.name, [row.sentence for row in rows], [row.label for row in rows])


def _tidy(text: str) -> str:
    # JSON can spell half a character, which no file or database could store.
    return normalize("NFC", " ".join(text.split()).encode(errors="replace").decode())


def _heading(rows: list[Labelled], known: Collection[str]) -> int:
    """How many rows at the top are a title or a header: no other row has such a rare label."""
    labels = Counter(row.label for row in rows)
    counts = Counter(map(plain, labels))
    rare = {x for x, count in labels.items() if count == counts[plain(x)] == 1 and x not in known}
    is_heading = len(rare) <= min(MAX_TITLE_ROWS, len(rows) // 2) and all(
        row.label in rare for row in rows[: len(rare)]
    )
    return len(rare) * is_heading


def _check_rows(name: str, rows: list[Labelled]) -> None:
    if not rows:
        raise InputError(f"{name} has no rows. Give one labelled sentence a line.")
    for line, label, sentence in rows:
        if not (label and sentence):
            missing = "sentence" if label else "label"
            problem = f"the {missing} is missing. Fill it in, or remove the row."
        elif len(sentence) > MAX_CHARACTERS:
            problem = f"the text has over {MAX_CHARACTERS:,} characters. Shorten it."
        elif len(label) > MAX_LABEL_CHARACTERS:
            problem = "the label is as long as a sentence. Name the columns 'text' and 'label'."
        else:
            continue
        raise InputError(f"{name}, line {line}: {problem}")


def _check_labels(name: str, rows: list[Labelled], known: Collection[str]) -> None:
    first_lines = {row.label: row.line for row in reversed(rows)}
    new = first_lines.keys() - set(known)
    if len(new) > min(MAX_LABELS, max(2, len(rows) // 3)):
        raise InputError(
            f"{name} seems to have {len(first_lines):,} different labels in {len(rows):,} rows. "
            "Start each line with its label, or name a table's columns 'text' and 'label'. "
            f"A corpus can have up to {MAX_LABELS:,} labels."
        )
    in_order = sorted(new, key=first_lines.__getitem__)
    check_spellings({label: f"{name}, line {first_lines[label]}" for label in in_order})
