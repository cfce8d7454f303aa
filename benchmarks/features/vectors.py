"""All of a language's tasks on static vectors, by each protocol."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.case import Case
from benchmarks.features.probe import Probe
from benchmarks.floors import reading
from benchmarks.inputs.vectors import write_vectors
from benchmarks.measure import apart
from benchmarks.peers import SHARED, peer, shared_peer
from probing_data import load_tasks, write_tasks

REAL = SHARED / "tools/full-vectors"
SUITE = "published" if SHARED.exists() else "bundled"


@dataclass(frozen=True)
class Table:
    size: str
    language: str
    shape: tuple[int, int] | None = None  # of a made-up file; otherwise, spaCy's large model
    suite: str = SUITE

    def case(self, folder: Path, protocol: str, *readers: str) -> Case:
        shape = self.shape or (None if REAL.exists() else (500_000, 300))
        kind = "made up, {:,} × {:,}".format(*shape) if shape else "real"
        path = folder / ("-".join(map(str, [self.language, *(shape or ())])) + ".vec")
        tasks = folder / f"{self.language}-{self.suite}"
        peers = {reader: peer("vectors", reader, path, tasks) for reader in readers}
        if protocol == "converged" and self.suite == "published":
            for reader in readers:
                peers |= shared_peer(reader, path, "--language", self.language)
            if "`peer gensim`" in peers:  # both spend minutes in the same call
                del peers["gensim"]
        return Probe(path, self.language, self.suite, protocol=protocol).case(
            f"{self.language} {self.suite}, {kind}",
            self.size,
            partial(apart, self._write, path, shape, tasks),
            peers=peers,
            floor=partial(reading, path),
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


SMALL = Table("small", "de", (20_000, 300))
GERMAN = Table("usual", "de")
TENFOLD = Table("tenfold", "de", (5_000_000, 300))
UNTUNED = (
    Table("usual", "ru"),
    Table("usual", "en"),  # one task
    Table("usual", "en", suite="bundled"),
    Table("usual", "fi", (500_000, 50)),
    Table("usual", "tr", (100_000, 1024)),
)


def cases(folder: Path) -> Iterator[Case]:
    for table in dict.fromkeys((SMALL, GERMAN, *UNTUNED, TENFOLD)):
        yield table.case(folder, "converged", "streaming", *["gensim"] * (table is GERMAN))


def paper_cases(folder: Path) -> Iterator[Case]:
    for table in (SMALL, GERMAN, TENFOLD):
        yield table.case(folder, "paper", "torch")
