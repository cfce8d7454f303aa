"""lmprobe's layer sweep: `python -m benchmarks.baselines.sentences MODEL TASK_FOLDER`."""

import os
import sys
import tempfile
from pathlib import Path


def read(path: Path) -> tuple[list[str], list[int]]:
    rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
    return [text for text, _ in rows], [int(label) for _, label in rows]


def main(model: str, task: str) -> None:
    rows = list(zip(*read(Path(task, "train.tsv")), strict=True))
    with tempfile.TemporaryDirectory() as cache:
        os.environ["LMPROBE_CACHE_DIR"] = cache
        from lmprobe import Probe

        sweep = Probe.sweep_layers(
            model,
            [text for text, label in rows if label],
            [text for text, label in rows if not label],
            layers="all",
            pooling="mean",
            device="cpu",
            dtype="float32",
        )
        print(sweep.score(*read(Path(task, "test.tsv"))))


if __name__ == "__main__":
    main(*sys.argv[1:])
