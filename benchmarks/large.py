"""A random Llama of 2.5 GB, whole and then under a cap of half its size on its memory.

The cap is the one that the site's jobs have: a process that holds more is killed.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.arguments import benchmark_parser
from benchmarks.inputs.llama import SHAPE, write_llama
from benchmarks.measure import LINSPECTOR, Command, Timing, apart, print_timings
from linspector_web.config.memory import held_by
from probing_data import find_language
from probing_data.progress import silent
from probing_data.suites import SUITES

PRECISIONS = ("bfloat16", "float32")  # that of the files, and one that they are converted to
SECONDS_BETWEEN_LOOKS = 0.01


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("*.safetensors"))


def run_capped(command: Command, cap: int | None) -> Timing:
    """Its peak is of the memory that it holds, without the files that it has mapped."""
    environment = os.environ | ({"LINSPECTOR_MEMORY_GB": str(cap / 1e9)} if cap else {})
    started, before, peak = time.perf_counter(), os.times(), 0
    with subprocess.Popen(command, env=environment) as process:
        while process.poll() is None:
            peak = max(peak, held_by(process.pid))
            if cap and peak > cap:
                process.kill()
            time.sleep(SECONDS_BETWEEN_LOOKS)
    if process.returncode:
        raise RuntimeError(f"{command} failed, holding {peak / 1e6:,.0f} MB.")
    cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return Timing(time.perf_counter() - started, cpu_seconds, peak / 1e6)


def german_words() -> list[str]:
    tasks = SUITES["bundled"].load(find_language("de"), ["case"], silent)
    return sorted({str(word) for split in tasks[0].splits for word in split.columns[0]})


def compare(model: Path, words: list[str], precision: str, scratch: Path) -> None:
    listed, capped, whole = (scratch / name for name in ("words.txt", "capped.npz", "whole.npz"))
    listed.write_text("\n".join(words))
    command = (*LINSPECTOR, "embed", model, "--words", listed, "--device", "cpu", "--no-cache")
    command += ("--precision", precision, "--out")
    size = size_of(model)
    timings = {
        f"capped at {size / 2e9:.2f} GB": run_capped((*command, capped), size // 2),
        "uncapped": run_capped((*command, whole), None),
    }
    print_timings(f"{size / 1e9:.2f} GB in {precision}, {len(words):,} words", timings)
    with np.load(capped) as ours, np.load(whole) as expected:
        layers = [(ours[name], expected[name]) for name in ours if "hidden" in name]
    gap = max(np.abs(one - other).max() / np.abs(other).max() for one, other in layers)
    print(f"The vectors differ by at most {gap:.1e} of a layer's largest value.")


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--words", type=int, default=1000)
    parser.add_argument("--only", choices=PRECISIONS)
    given = parser.parse_args()
    model, words = given.inputs / "random-llama-1b", german_words()
    if not (model / "tokenizer_config.json").exists():
        apart(write_llama, model, words, SHAPE)
    for precision in [given.only] if given.only else PRECISIONS:
        with tempfile.TemporaryDirectory() as scratch:
            compare(model, words[: given.words], precision, Path(scratch))


if __name__ == "__main__":
    main()
