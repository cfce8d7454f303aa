"""`linspector embed` on each format beside its baseline, as whole processes, with equal results."""

import shutil
import sys
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.arguments import benchmark_parser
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
def measure(once: bool, *command: str | Path) -> Timing:
    first = time_process(command)
    repeats = 2 if first.seconds < QUICK_SECONDS and not once else 0
    return median([first, *(time_process(command) for _ in range(repeats))])


def compare(
    folder: Path, once: bool, file: str, baseline: str, baseline_file: str
) -> tuple[str, ...]:
    """Time `file` beside `baseline` on `baseline_file`, both in `folder`; return a table row."""
    words, result = folder / "asked.txt", folder / "ours.npz"

    def run_baseline(name: str, file: str) -> Timing:
        script = (sys.executable, "-m", "benchmarks.baselines.formats")
        return measure(once, *script, name, folder / file, words, folder / f"{name}.npz")

    ours = measure(once, *LINSPECTOR, "embed", folder / file, "--words", words, "--out", result)
    theirs = run_baseline(baseline, baseline_file)
    if baseline == "decompress":  # which gives no vectors
        run_baseline(*BINARY)
    expected = np.load(folder / f"{BINARY[0] if baseline == 'decompress' else baseline}.npz")
    np.testing.assert_allclose(
        np.load(result)["vectors"], expected["vectors"], atol=1e-6, err_msg=file
    )
    figures = (f"{run.seconds:.2f} s, {run.peak_mb:.0f} MB" for run in (ours, theirs))
    return file, baseline.replace("_", " "), *figures, f"{theirs.seconds / ours.seconds:.2f}"


def prepare(inputs: Path, rows: int, dimensions: int) -> Path:
    folder = inputs / f"formats-{rows}-{dimensions}"
    if not folder.exists():
        shutil.rmtree(unfinished := folder.with_suffix(".part"), ignore_errors=True)
        unfinished.mkdir()
        apart(write_inputs, unfinished, rows, dimensions)
        unfinished.rename(folder)
    return folder


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--dimensions", type=int, default=50)
    parser.add_argument("--only", nargs="+", default=[""], help="endings of files, such as zst")
    arguments = parser.parse_args()
    folder = prepare(arguments.inputs, arguments.rows, arguments.dimensions)
    chosen = [each for each in COMPARISONS if each[0].endswith(tuple(arguments.only))]
    rows = [compare(folder, arguments.once, *comparison) for comparison in chosen]
    title = f"{arguments.rows:,} × {arguments.dimensions}"
    print_table((title, "baseline", "ours", "theirs", "× ours"), rows, text_columns=2)


if __name__ == "__main__":
    main()
