"""Cuts the example vectors from spaCy's German model, whose vectors are CC0.

    pip install spacy && python -m spacy download de_core_news_lg
    python -m scripts.make_example_vectors [MODEL]

MODEL is the name or the folder of de_core_news_lg 3.8.0. Run this again when the German lexicon or
the builder changes, because only the words of the bundled German tasks are kept.
"""

import lzma
import sys

import numpy as np
import spacy

from probing.sources.static.lookup import Lookup
from probing_data import load_tasks
from probing_data.example import EXAMPLE_LANGUAGE, EXAMPLE_VECTORS
from probing_data.task import word_of

DIMENSIONS = 100
COMPONENTS = ("tok2vec", "tagger", "morphologizer", "parser", "lemmatizer", "senter", "ner")


def main() -> None:
    vocab = spacy.load(sys.argv[1] if sys.argv[1:] else "de_core_news_lg", exclude=COMPONENTS).vocab
    known = sorted((row, vocab.strings[key]) for key, row in vocab.vectors.key2row.items())
    _, tasks = load_tasks(EXAMPLE_LANGUAGE, suite="bundled")
    columns = (column for task in tasks for split in task.splits for column in split.columns)
    words = sorted({word_of(target) for column in columns for target in column})
    positions, _ = Lookup(words, EXAMPLE_LANGUAGE).resolve([key for _, key in known])
    rows, keys = zip(*(known[at] for at in np.unique(positions[positions >= 0])), strict=True)

    vectors = np.asarray(vocab.vectors.data)[list(rows)].astype(np.float64)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    # Whole numbers pack far smaller, and the components spread over several units each.
    reduced = np.rint(vectors @ axes[:, ::-1][:, :DIMENSIONS]).astype(int).tolist()
    lines = [" ".join([key, *map(str, values)]) for key, values in zip(keys, reduced, strict=True)]
    text = "\n".join([f"{len(keys)} {DIMENSIONS}", *lines, ""])
    EXAMPLE_VECTORS.write_bytes(lzma.compress(text.encode()))
    print(f"{len(keys):,} of {len(words):,} words, {EXAMPLE_VECTORS.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
