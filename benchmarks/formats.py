"""`linspector embed` on each format beside its baseline, as whole processes, with equal results."""

import argparse
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.inputs.formats import write_inputs
from benchmarks.measure import LINSPECTOR, Timing, apart, median, time_process
from linspector_cli.terminal import print_table

TEXT, BINARY = ("gensim_text", "word2vec.txt"), ("gensim_binary", "word2vec.bin")
# Our file, the baseline, and its file. For a format that gensim lacks, it reads the same table.
COMPARISONS = (
    ("word2vec.txt", *TEXT),
    ("projector/vectors.tsv", *TEXT),
    ("word2vec.bin", *BINARY),
    ("matrix/vectors.npy", *BINARY),
    ("matrix/vectors.safetensors", *BINARY),
    ("vectors.npz", *BINARY),
    ("spacy", *BINARY),
    ("fasttext.bin", "gensim_fasttext", "fasttext.bin"),
    ("fasttext.bin", "fasttext_library", "fasttext.bin"),
    *(
        (f"word2vec.txt.{suffix}", "decompress", f"word2vec.txt.{suffix}")
        for suffix in ("gz", "bz2", "xz", "zst", "zip", "tar.gz")
    ),
)
QUICK_SECONDS = 4  # a run this short is repeated


@cache
def measure(*command: str | Path) -> Timing:
    first = time_process(command)
    repeats = 2 if first.seconds < QUICK_SECONDS else 0
    return median([first, *(time_process(command) for _ in range(repeats))])


def compare(folder: Path, file: str, baseline: str, baseline_file: str) -> tuple[str, ...]:
    """Time `file` beside `baseline` on `baseline_file`, both in `folder`; return a table row."""
    words, result = folder / "asked.txt", folder / "ours.npz"
    ours = measure(*LINSPECTOR, "embed", folder / file, "--words", words, "--out", result)
    baselines = (sys.executable, "-m", "benchmarks.baselines.formats")
    theirs = measure(
        *baselines, baseline, folder / baseline_file, words, folder / f"{baseline}.npz"
    )
    expected = np.load(folder / f"{TEXT[0] if baseline == 'decompress' else baseline}.npz")[
        "vectors"
    ]
    np.testing.assert_allclose(np.load(result)["vectors"], expected, atol=1e-6, err_msg=file)
    figures = (f"{run.seconds:.2f} s, {run.peak_mb:.0f} MB" for run in (ours, theirs))
    return file, baseline.replace("_", " "), *figures, f"{theirs.seconds / ours.seconds:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--dimensions", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        apart(write_inputs, Path(name), arguments.rows, arguments.dimensions)
        rows = [compare(Path(name), *comparison) for comparison in COMPARISONS]
    title = f"{arguments.rows:,} × {arguments.dimensions}"
    print_table((title, "baseline", "ours", "theirs", "× ours"), rows, text_columns=2)


if __name__ == "__main__":
    main()
