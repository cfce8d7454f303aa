"""What the cases of all probes share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks.case import Case
from tests.site import Client


@dataclass(frozen=True)
class ProbeWorkload:
    model: Path | str  # a file, or a Hub name
    language: str
    suite: str
    tasks: str = ""  # all
    protocol: str = "converged"

    def case(self, name: str, size: str, prepare: Callable[[], object], **beside: Any) -> Case:
        choices = {key: value for key, value in vars(self).items() if key != "model"}
        return Case(
            name,
            size,
            prepare,
            command=["probe", self.model, *(f"--{key}={value}" for key, value in choices.items())],
            library=f"import probing; probing.probe({str(self.model)!r}, **{choices!r})",
            request=self._request,
            steps=self._steps,
            result="#task-chart svg",
            **beside,
        )

    @property
    def _task_ids(self) -> list[str]:
        return self.tasks.split(",") if self.tasks else []

    def _request(self, owner: Client) -> dict:
        choice = {"language": self.language, "suite": self.suite, "tasks": self._task_ids}
        owner.report(owner.start(kind="prepare", **choice))
        is_file = isinstance(self.model, Path)
        model = {"uploads": [owner.upload(self.model)]} if is_file else {"hub": self.model}
        return {"kind": "probe", "model": model, "protocol": self.protocol, **choice}

    def _steps(self, page: Page) -> None:
        page.goto("/")
        page.select_option("#language", self.language)
        page.check(f"[name=suite][value={self.suite}]")
        page.wait_for_selector("#model-step:not([disabled])")
        if self.tasks:
            page.click("#no-tasks")
        for task in self._task_ids:
            page.check(f"#tasks [value={task}]")
        page.select_option("[name=protocol]", self.protocol, force=True)
        if isinstance(self.model, Path):
            page.set_input_files("#model-files input", self.model)
        else:
            page.fill("[name=hub]", self.model)
            page.click("#look-up")
            page.click("#start")
