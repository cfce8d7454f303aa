"""A corpus of labelled sentences with TREC's lengths and vocabulary."""

import random
from pathlib import Path

LABELS, WORDS = 6, 14_000


def write_corpus(path: Path, rows: int) -> None:
    rng = random.Random(0)
    lengths = [min(37, 3 + round(rng.gammavariate(4, 1.8))) for _ in range(rows)]
    weights = [1 / (rank + 0.5) ** 1.03 for rank in range(WORDS)]
    words = iter(rng.choices([f"w{rank}" for rank in range(WORDS)], weights, k=sum(lengths)))
    lines = []
    for length in lengths:
        label = rng.randrange(LABELS)
        sentence = [next(words) for _ in range(length)]
        sentence[rng.randrange(3)] = f"cue{label}x{rng.randrange(30)}"
        lines.append(f"{label} {' '.join(sentence)}\n")
    path.write_text("".join(lines))
