"""A user's own tables and arrays, and word vectors that hold some of their labels."""

import csv
from pathlib import Path

import numpy as np

WORDS, DIMENSIONS, CLASSES, RELATIONS = 20_000, 100, 4, 20
LAYERS, WIDTH = 4, 768  # of the arrays


def _lexicon() -> tuple[list[str], np.ndarray]:
    rng = np.random.default_rng(0)
    syllables = [start + vowel for start in "bdfghklmnprstvz" for vowel in ("a", "en", "i", "ö")]
    words = dict.fromkeys(
        "".join(rng.choice(syllables, rng.integers(1, 5))) for _ in range(2 * WORDS)
    )
    spread = np.geomspace(3, 0.3, DIMENSIONS)
    return [*words][:WORDS], rng.normal(size=(WORDS, DIMENSIONS)) * spread


def write_word_vectors(path: Path) -> None:
    words, vectors = _lexicon()
    row = "%s" + " %.4f" * DIMENSIONS + "\n"
    rows = (row % (word, *vector) for word, vector in zip(words, vectors.tolist(), strict=True))
    path.write_text(f"{WORDS} {DIMENSIONS}\n{''.join(rows)}", encoding="utf-8")


def write_table(path: Path, kind: str, rows: int) -> None:
    """Sentences with `classes` or `numbers`, with a word and its head for `syntax`, or bare."""
    rng, (words, vectors) = np.random.default_rng(1), _lexicon()
    lengths = 4 + rng.gamma(4, 3, rows).astype(int)
    frequencies = 1 / np.arange(1, WORDS + 1)
    tokens = rng.choice(WORDS, lengths.sum(), p=frequencies / frequencies.sum())
    starts = lengths.cumsum() - lengths
    flat = [words[token] for token in tokens.tolist()]
    texts = [" ".join(flat[at : at + size]) for at, size in zip(starts, lengths, strict=True)]
    if kind == "syntax":
        index = rng.integers(lengths)
        head = (index + rng.integers(1, 4, rows)) % lengths
        columns = {"sentence": texts, "index": index, "head": head}
        signal = vectors[tokens[starts + index], :RELATIONS] + vectors[tokens[starts + head], 1:21]
    else:
        columns = {"text": texts}
        signal = np.add.reduceat(vectors[tokens, :CLASSES], starts) / lengths[:, None]
    signal = (signal - signal.mean(axis=0)) / signal.std(axis=0) + rng.normal(size=signal.shape)
    if kind == "numbers":
        columns["label"] = signal[:, 0].round(3)
    elif kind != "bare":
        columns["label"] = [f"class{best}" for best in signal.argmax(axis=1)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def write_arrays(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    labels, spread = rng.integers(CLASSES, size=rows), np.geomspace(3, 0.3, WIDTH, dtype=np.float32)
    layers = {}
    for layer in range(LAYERS):
        mixing = np.linalg.qr(rng.standard_normal((WIDTH, WIDTH), np.float32))[0]
        centres = rng.standard_normal((CLASSES, WIDTH), np.float32) * (layer + 1) / 50
        states = centres[labels] + rng.standard_normal((rows, WIDTH), np.float32)
        layers[f"layer{layer}"] = states * spread @ mixing
    np.savez(path, labels=labels, **layers)
