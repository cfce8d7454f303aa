"""minicons on sets of pairs: `python -m benchmarks.baselines.pairs MODEL KIND SCORES FILE…`."""

import json
import sys
from pathlib import Path
from typing import Any

BATCH = 64
MASKED_BATCH = 8  # each sentence becomes a row for each of its pieces


def total(pieces: Any) -> float:
    return float(pieces.sum())


def main(model: str, kind: str, destination: str, *files: str) -> None:
    from minicons import scorer

    if kind == "masked":
        masked = scorer.MaskedLMScorer(model, "cpu")
    else:
        decoder = scorer.IncrementalLMScorer(model, "cpu")

    def score(batch: list[str]) -> list[float]:
        if kind == "masked":  # given text, it would call a method that transformers 5 has dropped
            encoded = masked.tokenizer(batch, padding=True)
            return list(masked.sequence_score(encoded, total, PLL_metric="within_word_l2r"))
        return list(decoder.sequence_score(batch, total, bos_token=True))

    rows = [json.loads(line) for file in files for line in Path(file).read_text().splitlines()]
    # Each sentence once, and by length so that little is padded.
    texts = sorted(
        {row[f"sentence_{x}"] for row in rows for x in ("good", "bad")}, key=lambda x: (len(x), x)
    )
    size, scores = MASKED_BATCH if kind == "masked" else BATCH, []
    for start in range(0, len(texts), size):
        scores += score(texts[start : start + size])
    Path(destination).write_text(json.dumps(dict(zip(texts, scores, strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
