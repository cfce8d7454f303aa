"""Building tasks from a UniMorph file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.baselines import baseline
from benchmarks.case import SIZES, Case
from benchmarks.inputs.unimorph import write_unimorph
from benchmarks.lower_bounds import time_reading
from benchmarks.measure import OUT, apart
from tests.site import Client

LIBRARY = """
import sys; from pathlib import Path; from probing_data import build_tasks, write_tasks
write_tasks(build_tasks([Path({source!r})]).tasks, Path(sys.argv[1]))
"""


def cases(folder: Path) -> Iterator[Case]:
    for size, forms in zip(SIZES, (10_000, 100_000, 1_000_000), strict=True):
        yield _case(size, forms, folder / f"unimorph-{forms}")


def choose_own_tasks(source: Path, page: Page) -> None:
    page.goto("/")
    page.wait_for_selector("#language option[value=de]", state="attached")
    page.select_option("#language", "other")
    page.fill("[name=other]", "Invented")
    page.set_input_files("#own-files input", source)


def own_tasks_request(source: Path, owner: Client) -> dict:
    return {"kind": "tasks", "task_uploads": [owner.upload(source, "data")]}


def _case(size: str, forms: int, source: Path) -> Case:
    return Case(
        f"{forms:,} forms",
        size,
        partial(apart, write_unimorph, source, forms),
        command=["tasks", "build", source, "--out", OUT],
        library=LIBRARY.format(source=str(source)),
        request=partial(own_tasks_request, source),
        steps=partial(choose_own_tasks, source),
        result="#own-tasks article",
        baselines={"pandas": baseline("building", source, OUT)},
        lower_bound=partial(time_reading, source),
    )
