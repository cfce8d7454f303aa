"""A study's page at 20 models × 28 languages × 16 tasks: `python -m benchmarks.study_page`."""

import json
from functools import partial

from benchmarks.arguments import benchmark_parser
from benchmarks.results import time_page
from probing import Study
from tests.probing.studies.simulated import large_study

CELLS = 20 * 28 + 21 * 28  # the overview, and the first task with its baseline


def main() -> None:
    once = benchmark_parser(__doc__).parse_args().once
    stored = json.loads(large_study().to_json())
    drawn = {"table .cell": CELLS, "svg.highcharts-root": 1}
    time_page("20 models × 28 languages × 16 tasks", partial(Study.from_dict, stored), drawn, once)


if __name__ == "__main__":
    main()
