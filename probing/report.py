"""The result of a run, with everything needed to repeat it."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from probing.exports import Exportable
from probing.exports.methods import probing_methods
from probing.exports.scores import BASELINES, SCORES, score_records, score_table
from probing.exports.table import TextTable
from probing.probes.linear import Probe
from probing.results.loading import load_json, parse_report
from probing.results.summary import summarise
from probing.schema import FORMAT, RunRecord


@dataclass(frozen=True)
class Report(RunRecord, Exportable):
    # The model's fitted probes, by task and layer. A saved report has none.
    probes: dict[tuple[str, str], Probe] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Report":
        """Read a report that this or an earlier version saved."""
        return cls.from_dict(*load_json(path))

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> "Report":
        """`name` is what an error calls the `content`."""
        return cls(**parse_report(content, name))

    def to_dict(self, *, details: bool = False) -> dict[str, Any]:
        """The details are left out unless asked for, because they quote the tasks."""
        content = asdict(
            replace(self, scores=(), probes={}, details=self.details if details else {})
        )
        del content["probes"]
        scores = [each.flat() | {"mdl": each.mdl and asdict(each.mdl)} for each in self.scores]
        return {"format": FORMAT, **content, "scores": scores}

    def summary(self) -> list[str]:
        return summarise(self)

    def methods(self) -> str:
        return probing_methods(self)

    def table(self) -> TextTable:
        return score_table(self, self.select().values(), (*SCORES, *BASELINES))

    def records(self) -> list[dict[str, Any]]:
        return score_records(self)
