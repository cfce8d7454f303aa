"""The result of a run, with everything needed to repeat it."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from probing.exports import Exportable
from probing.exports.table import Table
from probing.records import (
    FINAL,
    FORMAT,
    CheckpointRecord,
    Details,
    Erasure,
    LookupSummary,
    ModelRecord,
    Notice,
    Score,
    TaskRecord,
)

__all__ = ["FINAL", "FORMAT", "LookupSummary", "Notice", "Report", "Score"]


@dataclass(frozen=True)
class Report(Exportable):
    version: str
    language: str
    language_name: str
    suite: str
    protocol: str
    seed: int
    precision: str
    model: ModelRecord
    checkpoints: tuple[CheckpointRecord, ...]
    tasks: tuple[TaskRecord, ...]
    notices: tuple[Notice, ...]
    scores: tuple[Score, ...]
    command: str = ""  # repeats the run, in a folder that holds the files that it names
    analyses: tuple[str, ...] = ()
    erasure: tuple[Erasure, ...] = ()
    details: dict[str, Details] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Report":
        from probing.loading import load_report

        return load_report(path)

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> "Report":
        from probing.loading import parse_report

        return parse_report(content, name)

    @cached_property
    def layers(self) -> list[str]:
        """Those with scores, from the lowest up. A database may reorder `model.layers`."""
        return list(dict.fromkeys(score.layer for score in self.scores))

    def select(self, layer: str | None = None, checkpoint: str = FINAL) -> dict[str, Score]:
        """A score for each task; without a layer, that of its best on the development split."""
        chosen: dict[str, Score] = {}
        for score in self.scores:
            matches = score.checkpoint == checkpoint and layer in (None, score.layer)
            if matches and score.dev_accuracy > chosen.setdefault(score.task, score).dev_accuracy:
                chosen[score.task] = score
        return {task.id: chosen[task.id] for task in self.tasks if task.id in chosen}

    def score(self, task: str, layer: str | None = None, checkpoint: str = FINAL) -> Score:
        if score := self.select(layer, checkpoint).get(task):
            return score
        raise KeyError(f"no score for task {task!r}, layer {layer!r}, {checkpoint=}")

    def to_dict(self, *, details: bool = False) -> dict[str, Any]:
        """The details are left out unless asked for, because they quote the tasks."""
        content = asdict(self if details else replace(self, details={}))
        return {"format": FORMAT, **content}

    def summary(self) -> list[str]:
        from probing.summary import summarise

        return summarise(self)

    def methods(self) -> str:
        from probing.exports.methods import probing_methods

        return probing_methods(self)

    def table(self) -> Table:
        from probing.exports.scores import BASELINES, SCORES, score_table

        return score_table(self, self.select().values(), (*SCORES, *BASELINES))

    def records(self) -> list[dict[str, Any]]:
        from probing.exports.scores import score_records

        return score_records(self)
