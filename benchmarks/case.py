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
    library: str  # a Python program, which gets a new path as its argument
    # What follows is left out for an interface that lacks the feature.
    command: Command = ()  # what follows `linspector`; OUT stands for a new path
    request: Callable[[Client], dict] | None = None  # uploads the inputs, and gives the request
    steps: Callable[[Page], object] | None = None  # all that the user does in the page
    result: str = ""  # a selector for what the user then waits for
    baselines: Mapping[str, Command] = field(default_factory=dict)
    lower_bound: Callable[[], float] | None = None  # in seconds

    @property
    def interfaces(self) -> list[str]:
        ways = {"library": self.library, "command": self.command}
        ways |= {"api": self.request, "page": self.steps}
        return [interface for interface, way in ways.items() if way]
