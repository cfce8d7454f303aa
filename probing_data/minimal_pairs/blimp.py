"""BLiMP: 67 sets of 1,000 English pairs, downloaded on first use."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from probing_data.catalogue import read_catalogue
from probing_data.download import RemoteFile
from probing_data.errors import InputError, suggestion
from probing_data.minimal_pairs.columns import PairColumns
from probing_data.minimal_pairs.pair import PairSet
from probing_data.minimal_pairs.tables import read_pairs
from probing_data.progress import Progress
from probing_data.remedies import Remedy
from probing_data.tables.typed import parse_json
from probing_data.text import Text

BLIMP = "blimp"
CREDIT = (
    "BLiMP is by Alex Warstadt, Alicia Parrish, Haokun Liu, Anhad Mohananey, Wei Peng, Sheng-Fu "
    "Wang and Samuel R. Bowman (2020), under CC BY 4.0, from github.com/alexwarstadt/blimp."
)
ARCHIVE = RemoteFile(
    "BLiMP.zip",
    2_354_164,
    "172a1a714d72e72a89e8384dd531483f3d0f8a9aee3d33dccaf7992d8cecbb73",
    repository="alexwarstadt/blimp",
    commit="3e56b06fcabca9b30822fc66435fca6b1aa40bb1",
    otherwise=Remedy.USE_OTHER_PAIRS,
)


@cache
def blimp_tasks() -> dict[str, str]:
    """The phenomenon of each set."""
    return {row["task"]: row["phenomenon"] for row in read_catalogue(BLIMP)}


def choose_blimp_tasks(names: Sequence[str]) -> list[str]:
    """The sets with these names or phenomena, in any letter case. No names means all."""
    tasks = blimp_tasks()
    chosen = set()
    for name in names:
        if not (found := [task for task in tasks if name.lower() in (task.lower(), tasks[task])]):
            raise InputError(
                f"BLiMP has no set '{name}'.{suggestion(name, [*tasks, *tasks.values()])} A "
                f"phenomenon stands for all its sets: {', '.join(sorted(set(tasks.values())))}."
            )
        chosen.update(found)
    return [task for task in tasks if task in chosen or not names]


def load_blimp(names: Sequence[str], progress: Progress) -> list[PairSet]:
    tasks, sets = choose_blimp_tasks(names), []
    if not ARCHIVE.is_cached():
        progress(f"Downloading BLiMP ({ARCHIVE.size / 1e6:.1f} MB)", 0)
        ARCHIVE.download()
    with zipfile.ZipFile(io.BytesIO(ARCHIVE.read())) as archive:
        for task in tasks:
            table = parse_json(Text(task, archive.read(f"data/{task}.jsonl").decode()))
            (pair_set,) = read_pairs(table, task, PairColumns())
            sets.append(replace(pair_set, suite=BLIMP, notes=(), preview=None))
    return sets
