"""A made-up text file of vectors that is as hard to read and to probe as a real one."""

import zlib
from pathlib import Path

import numpy as np

from probing_data import load_tasks

KNOWN_SHARE = 0.6
BLOCK_ROWS = 5000


def write_vectors(path: Path, language: str, suite: str, rows: int, dimensions: int) -> None:
    """Write `rows` × `dimensions` vectors to `path`, with the words of `language` in `suite`.

    A word's vector follows its ending, so that probes have something to learn.
    """
    _, tasks = load_tasks(language, suite=suite)
    columns = (column for task in tasks for split in task.splits for column in split.columns)
    generator = np.random.default_rng(0)
    words = [str(word) for word in generator.permutation(sorted(set().union(*columns)))]
    words = words[: min(rows, int(KNOWN_SHARE * len(words)))]
    spread = (
        np.geomspace(3, 0.3, dimensions)[:, None]
        * np.linalg.qr(generator.normal(size=(dimensions,) * 2))[0]
    )
    endings = generator.normal(size=(4096, dimensions))
    template = " %.4f" * dimensions + "\n"

    def values(word: str) -> str:
        parts = [zlib.crc32(word[-length:].encode()) % len(endings) for length in (1, 2, 3)]
        vector = endings[parts].sum(axis=0) / 2 + generator.normal(size=dimensions)
        return template % tuple(vector @ spread)

    filler = [values(str(number)) for number in range(min(BLOCK_ROWS, rows))]
    every = rows // len(words)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{rows} {dimensions}\n")
        for row in range(rows):
            if row % every == 0 and row // every < len(words):
                file.write(words[row // every] + values(words[row // every]))
            else:
                file.write(f"{words[row % len(words)]}{row}{filler[row % len(filler)]}")
