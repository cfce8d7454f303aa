"""A labelled corpus: sentences, each with one label, from a file as people save it."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from probing_data.bulk import in_bulk
from probing_data.errors import InputError
from probing_data.tables import Columns, Examples, read_corpus_table, read_examples
from probing_data.tables.labels import is_sheet_error
from probing_data.task import LabelType, Preview

EXAMPLE_CORPUS = Path(__file__).parent / "wordnet-train.txt"
EXAMPLE_TEST = Path(__file__).parent / "wordnet-test.txt"


@dataclass(frozen=True)
class Corpus:
    name: str
    sentences: list[str]  # never blank
    labels: list[str]
    splits: Sequence[str] = ()  # each row's, if the table says: train, dev or test
    groups: Sequence[str] = ()  # each row's, if the user chose a column
    # It quotes the user's names of columns, and their labels.
    how_read: str = field(default="", compare=False)
    preview: Preview | None = field(default=None, compare=False)

    def select(self, rows: Sequence[int]) -> "Corpus":
        def chosen(cells: Sequence[str]) -> list[str]:
            return [cells[row] for row in rows] if cells else []

        names = ("sentences", "labels", "splits", "groups")
        columns: dict[str, Any] = {name: chosen(getattr(self, name)) for name in names}
        return replace(self, **columns)

    def record(self) -> dict[str, Any]:
        """What a result says of it. The checksum is equal for equal rows, in any file format."""
        digest = hashlib.sha256()
        for label, sentence in zip(self.labels, self.sentences, strict=True):
            digest.update(f"{label}\t{sentence}\n".encode())
        return {"name": self.name, "rows": len(self.labels), "checksum": digest.hexdigest()}


CorpusLike: TypeAlias = Corpus | str | os.PathLike[str]


def how_read(*corpora: Corpus | None) -> list[str]:
    """A line for each file that these rows came from."""
    return list(dict.fromkeys(each.how_read for each in corpora if each and each.how_read))


def as_corpus(
    corpus: CorpusLike, columns: Columns | None = None, known: Collection[str] = ()
) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else read_corpus(corpus, columns, known)


@in_bulk()
def read_corpus(
    path: str | os.PathLike[str], columns: Columns | None = None, known: Collection[str] = ()
) -> Corpus:
    """`known` are the labels of the model or the training corpus that this one goes with."""
    file, columns = Path(path).expanduser(), columns or Columns()
    if columns.label_type == LabelType.NUMBER:
        raise InputError("The labels of a corpus are classes. Leave out the label type.")
    table = read_corpus_table(file, columns)
    (examples,) = read_examples([table], columns, is_corpus=True, known=known)
    cells, how_read = examples.cells, examples.describe(*_notes(examples, known))
    splits, groups = cells.get("split", ()), cells.get("group", ())
    preview = examples.layout.preview()
    return Corpus(file.name, cells["text"], cells["label"], splits, groups, how_read, preview)


def _notes(examples: Examples, known: Collection[str]) -> list[str]:
    """Real corpora have a few odd rows, which cost a classifier little: they are named and kept."""
    counts = Counter(examples.cells["label"])
    notes = []
    if known and (unseen := counts.keys() - known):
        notes.append(f"no training row has {examples.places(unseen)}")
    if not known and (rare := {label for label, count in counts.items() if count == 1}):
        notes.append(f"only one row has {examples.places(rare)}")
    if errors := set(filter(is_sheet_error, examples.cells["text"])):
        notes.append(f"a spreadsheet may have lost the text {examples.places(errors, 'text')}")
    return notes
