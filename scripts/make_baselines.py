"""Write the baselines of the suites' tasks that depend on no model into the package.

    python -m scripts.make_baselines [--afresh]

Known values are kept unless --afresh is given, as it must be after a change to a baseline or to
the converged protocol. Of the large contextual suite, only what can be had is included.
"""

import csv
import sys
from collections.abc import Iterator
from contextlib import suppress

from threadpoolctl import threadpool_limits

from probing.baselines.of_task import TaskBaselines
from probing.baselines.precomputed import ABOUT, CHECKSUM_DIGITS, FILE
from probing.probes.examples import encode_tasks
from probing_data import SUITES, InputError, Task, find_language
from probing_data.progress import silent

WIDTHS = (50, 100, 300, 768)  # the commonest; a run computes any other
HEADER = (*ABOUT, "spelling", "word_lookup", *(f"random_{width}" for width in WIDTHS))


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
    rows = []
    with threadpool_limits(1):
        for code, task in suite_tasks():
            _, (encoded,) = encode_tasks([task])
            baselines = TaskBaselines(encoded, afresh="--afresh" in sys.argv)
            for name in baselines.missing(WIDTHS):
                baselines.compute(name)
            about = task.suite, code, task.id, task.checksum[:CHECKSUM_DIGITS]
            rows.append(dict(zip(ABOUT, about, strict=True)) | baselines.known)
            print(*rows[-1].values(), file=sys.stderr)
    with FILE.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, HEADER, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
