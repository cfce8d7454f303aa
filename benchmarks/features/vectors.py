"""All of a language's tasks on static vectors, by each protocol."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.baselines import SHARED, baseline, shared_baseline
from benchmarks.case import Case
from benchmarks.features.probe import ProbeWorkload
from benchmarks.inputs.vectors import write_vectors
from benchmarks.lower_bounds import time_reading
from benchmarks.measure import apart
from probing_data import load_tasks, write_tasks

REAL = SHARED / "tools/full-vectors"
SUITE = "published" if SHARED.exists() else "bundled"


@dataclass(frozen=True)
class VectorFile:
    size: str
    language: str
    shape: tuple[int, int] | None = None  # of a made-up file; otherwise, spaCy's large model
    suite: str = SUITE

    def case(self, folder: Path, protocol: str, *readers: str) -> Case:
        shape = self.shape or (None if REAL.exists() else (500_000, 300))
        kind = "made up, {:,} × {:,}".format(*shape) if shape else "real"
        path = folder / ("-".join(map(str, [self.language, *(shape or ())])) + ".vec")
        tasks = folder / f"{self.language}-{self.suite}"
        baselines = {reader: baseline("vectors", reader, path, tasks) for reader in readers}
        if protocol == "converged" and self.suite == "published":
            for reader in readers:
                baselines |= shared_baseline(reader, path, "--language", self.language)
            if "`peer gensim`" in baselines:  # both spend minutes in the same call
                del baselines["gensim"]
        return ProbeWorkload(path, self.language, self.suite, protocol=protocol).case(
            f"{self.language} {self.suite}, {kind}",
            self.size,
            partial(apart, self._write, path, shape, tasks),
            baselines=baselines,
            lower_bound=partial(time_reading, path),
        )

    def _write(self, path: Path, shape: tuple[int, int] | None, tasks: Path) -> None:
        write_tasks(load_tasks(self.language, suite=self.suite)[1], tasks)
        if path.exists():
            return
        unfinished = path.with_suffix(".part")
        if shape:
            write_vectors(unfinished, self.language, self.suite, *shape)
        else:
            subprocess.run([sys.executable, REAL, self.language, unfinished], check=True)
        unfinished.rename(path)


SMALL = VectorFile("small", "de", (20_000, 300))
GERMAN = VectorFile("usual", "de")
TENFOLD = VectorFile("tenfold", "de", (5_000_000, 300))
UNTUNED = (
    VectorFile("usual", "ru"),
    VectorFile("usual", "en"),  # one task
    VectorFile("usual", "en", suite="bundled"),
    VectorFile("usual", "fi", (500_000, 50)),
    VectorFile("usual", "tr", (100_000, 1024)),
)


def cases(folder: Path) -> Iterator[Case]:
    for table in dict.fromkeys((SMALL, GERMAN, *UNTUNED, TENFOLD)):
        yield table.case(folder, "converged", "streaming", *["gensim"] * (table is GERMAN))


def paper_cases(folder: Path) -> Iterator[Case]:
    for table in (SMALL, GERMAN, TENFOLD):
        yield table.case(folder, "paper", "torch")
