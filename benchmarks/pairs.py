"""Minimal pairs from BLiMP against minicons, both in float32, and how far the scores differ."""

import json
import tempfile
import zipfile
from pathlib import Path

from benchmarks.arguments import benchmark_parser
from benchmarks.baselines import SHARED, baseline
from benchmarks.measure import LINSPECTOR, print_timings, time_process

MODELS = {"decoder": "openai-community/gpt2", "masked": "google-bert/bert-base-cased"}
SETS = ("anaphor_gender_agreement", "distractor_agreement_relational_noun", "wh_island")
PAIRS = {"decoder": 1000, "masked": 25}  # of each set


def write_sets(archive: Path, folder: Path, pairs: int) -> list[Path]:
    files = [folder / f"{name}.jsonl" for name in SETS]
    with zipfile.ZipFile(archive) as blimp:
        for file in files:
            file.write_bytes(b"\n".join(blimp.read(f"data/{file.name}").splitlines()[:pairs]))
    return files


def compare(kind: str, archive: Path, pairs: int, folder: Path) -> None:
    model, ours, theirs = MODELS[kind], folder / "ours.jsonl", folder / "theirs.json"
    command = (*LINSPECTOR, "pairs", model, "--device", "cpu", "--no-cache")
    # So that nobody pays for the download, or for reading the weights from a cold disk.
    time_process((*command, *write_sets(archive, folder, 1)))
    files = write_sets(archive, folder, pairs)
    timings = {
        "linspector pairs": time_process((*command, *files, "--save-pairs", ours)),
        "minicons": time_process(baseline("pairs", model, kind, theirs, *files)),
    }
    print_timings(f"{model}, {len(SETS)} × {pairs:,} pairs", timings)
    expected = json.loads(theirs.read_text())
    gap = max(
        abs(row[f"log_probability_{which}"] - expected[row[f"sentence_{which}"]])
        for row in map(json.loads, ours.read_text().splitlines())
        for which in ("good", "bad")
    )
    print(f"The scores of a sentence differ by at most {gap:.1e}.")


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--blimp", type=Path, default=SHARED / "data/corpora/blimp/BLiMP.zip")
    parser.add_argument("--only", choices=MODELS)
    parser.add_argument("--pairs", type=int, help="of each set")
    given = parser.parse_args()
    for kind in [given.only] if given.only else MODELS:
        with tempfile.TemporaryDirectory() as scratch:
            compare(kind, given.blimp, given.pairs or PAIRS[kind], Path(scratch))


if __name__ == "__main__":
    main()
