"""Every layer of GPT-2 on SST-2, against lmprobe if it is installed, both in float32."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from benchmarks.arguments import benchmark_parser
from benchmarks.baselines import SHARED, baseline
from benchmarks.measure import LINSPECTOR, Command, print_timings, time_process

GPT2 = "openai-community/gpt2"
SPLITS = ("train", "dev", "test")


def write_task(corpus: Path, folder: Path, step: int, copies: int = 1) -> Path:
    """Every `step`th row of `corpus`, in `copies` that differ, since equal texts are run once."""
    folder.mkdir()
    for split in SPLITS:
        lines = (corpus / f"{split}.txt").read_text().splitlines()[::step]
        rows = [
            f"{f'{copy} ' if copy else ''}{text}\t{label}\n"
            for copy in range(copies)
            for label, _, text in (line.partition(" ") for line in lines)
        ]
        (folder / f"{split}.tsv").write_text("".join(["text\tlabel\n", *rows]))
    return folder


def ours(model: str, task: Path) -> Command:
    options = ("--language", "en", "--precision", "float32", "--device", "cpu")
    return (*LINSPECTOR, "probe", model, "--task-dir", task, *options)


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--corpus", type=Path, default=SHARED / "data/corpora/sst2")
    parser.add_argument("--model", default=GPT2)
    parser.add_argument("--step", type=int, default=1, help="take only every so many rows")
    parser.add_argument("--tenfold", action="store_true", help="also ten times the rows")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        task = write_task(given.corpus, Path(scratch, "sst2"), given.step)
        commands = {"linspector probe": ours(given.model, task)}
        if find_spec("lmprobe"):
            commands["lmprobe's sweep"] = baseline("sentences", given.model, task)
        else:
            print("lmprobe is not installed, so there is no baseline.")
        if given.tenfold:
            large = write_task(given.corpus, Path(scratch, "tenfold"), given.step, 10)
            commands["linspector probe, tenfold"] = ours(given.model, large)
        # So that nobody pays for the download, or for reading the weights from a cold disk.
        (words := Path(scratch, "words.txt")).write_text("a\n")
        time_process((*LINSPECTOR, "embed", given.model, "--words", words, "--out", f"{words}.npz"))
        print_timings("SST-2", {name: time_process(each) for name, each in commands.items()})


if __name__ == "__main__":
    main()
