"""One piece of work, described once for each interface, with what it is measured against."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from playwright.sync_api import Page

from benchmarks.measure import Command
from tests.site import Client

SIZES = ("small", "usual", "tenfold")


@dataclass(frozen=True)
class Case:
    name: str
    size: str
    prepare: Callable[[], object]  # makes or downloads the inputs
    command: Command  # what follows `linspector`; OUT stands for a new path
    library: str  # a Python program, which gets such a path as its argument
    request: Callable[[Client], dict]  # uploads the inputs, and gives the API's request
    steps: Callable[[Page], object]  # all that the user does in the page
    result: str  # a selector for what the user then waits for
    baselines: Mapping[str, Command] = field(default_factory=dict)
    lower_bound: Callable[[], float] | None = None  # in seconds
