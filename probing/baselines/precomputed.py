"""The baselines of the suites' tasks, which `scripts/make_baselines.py` computes ahead."""

import csv
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("precomputed.tsv")
CHECKSUM_DIGITS = 16
ABOUT = ("suite", "language", "task", "checksum")
RANDOM_WIDTH = 300  # where no test word occurs in training, so that width cannot matter


def precomputed(checksum: str) -> dict[str, float]:
    """Accuracies by name: `spelling`, `word_lookup`, and `random_300` and so on for some widths."""
    row = _rows().get(checksum[:CHECKSUM_DIGITS], {})
    return {name: float(cell) for name, cell in row.items() if name not in ABOUT and cell}


@cache
def _rows() -> dict[str, dict[str, str]]:
    with FILE.open(encoding="utf-8") as file:
        return {row["checksum"]: row for row in csv.DictReader(file, delimiter="\t")}
