"""Write the random-vectors and spelling baselines of the suites' tasks into the package.

    python -m scripts.make_baselines [--afresh]

Known values are kept unless --afresh is given, as it must be after a change to either baseline
or to the converged protocol. Of the large contextual suite, only what can be had is included.
"""

import csv
import sys
from collections.abc import Iterator
from contextlib import suppress

from threadpoolctl import threadpool_limits

from probing.baselines import CHECKSUM_DIGITS, PRECOMPUTED, compute_baselines, task_baselines
from probing_data import SUITES, InputError, Task, find_language
from probing_data.progress import silent

HEADER = ("suite", "language", "task", "checksum", "random_vectors", "spelling")


def suite_tasks() -> Iterator[tuple[str, Task]]:
    for suite in (SUITES["published"], SUITES["bundled"]):
        for code, ids in suite.offers().items():
            yield from ((code, task) for task in suite.load(find_language(code), ids, silent))
    contextual = SUITES["contextual"]
    for code, ids in contextual.offers().items():
        for task in ids:
            with suppress(InputError):
                yield code, contextual.load(find_language(code), [task], silent)[0]


def main() -> None:
    baselines = compute_baselines if "--afresh" in sys.argv else task_baselines
    rows = []
    with threadpool_limits(1):
        for code, task in suite_tasks():
            rows.append(
                (task.suite, code, task.id, task.checksum[:CHECKSUM_DIGITS], *baselines(task))
            )
            print(*rows[-1], file=sys.stderr)
    with PRECOMPUTED.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([HEADER, *rows])


if __name__ == "__main__":
    main()
