"""The result of a run, with everything needed to repeat it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import quote

from probing.exports.figures import Figure
from probing.exports.figures.scores import report_figures
from probing.exports.methods import probing_methods
from probing.exports.report_tables import report_tables
from probing.exports.saved_result import SavedResult
from probing.exports.scores import score_records
from probing.exports.table import TextTable
from probing.probes.fitted import Eraser, FittedProbe
from probing.results.findings import findings
from probing.results.loading import parse_report
from probing.results.summary import summarise
from probing.results.wording import Finding
from probing.schema import FORMAT, RunRecord
from probing_data.errors import InputError


@dataclass(frozen=True)
class Report(RunRecord, SavedResult):
    kind = "probe"

    # Of the model itself. A report that was saved and loaded has neither.
    probes: dict[tuple[str, str], FittedProbe] = field(
        default_factory=dict, repr=False, compare=False
    )
    erasers: dict[str, Eraser] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> "Report":
        return cls(**parse_report(content, name))

    def to_dict(self, *, details: bool = False) -> dict[str, Any]:
        """The details are left out unless asked for, because they quote the tasks."""
        content = asdict(
            replace(self, scores=(), probes={}, erasers={}, details=self.details if details else {})
        )
        del content["probes"], content["erasers"]
        scores = [each.flat() | {"mdl": each.mdl and asdict(each.mdl)} for each in self.scores]
        return {"format": FORMAT, **content, "scores": scores}

    def probe(self, task: str, layer: str | None = None) -> FittedProbe:
        """The probe that was fitted for `task`; without a `layer`, that of its best one."""
        if not self.probes:
            raise InputError("A saved report holds no probes. Run it again, and save them too.")
        if not (score := self.select(layer).get(task)):
            tasks, layers = ", ".join(self.select()), ", ".join(self.layers)
            raise InputError(f"There is no such probe. The tasks are {tasks}; the layers {layers}.")
        return self.probes[task, score.layer]

    def eraser(self, task: str) -> Eraser:
        """What removes the labels of `task` from the vectors of its best layer."""
        if task not in self.erasers:
            raise InputError(f"There is no eraser for '{task}'. Probe it with analyses='erasure'.")
        return self.erasers[task]

    def probe_files(self) -> dict[str, bytes]:
        """By file name: each task's best probe, and its eraser if there is one."""
        files = {}
        for task in self.select():
            name = "".join(each if each.isalnum() else quote(each, " ") for each in task)
            files[f"{name}.safetensors"] = self.probe(task).to_bytes()
            if task in self.erasers:
                files[f"{name}.eraser.safetensors"] = self.erasers[task].to_bytes()
        return files

    def summary(self) -> list[str]:
        return summarise(self)

    def methods(self) -> str:
        return probing_methods(self)

    def table(self) -> TextTable:
        return self.tables()[0]

    def tables(self) -> list[TextTable]:
        return report_tables(self)

    def findings(self) -> list[Finding]:
        return findings(self)

    def records(self) -> list[dict[str, Any]]:
        return score_records(self)

    def figures(self) -> dict[str, Figure]:
        return report_figures(self)
