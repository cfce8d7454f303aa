"""The result of a study."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from probing.exports.figures import Figure
from probing.exports.saved_result import SavedResult
from probing.exports.table import TextTable
from probing.results.saved import check_kind, validated
from probing.schema import FORMAT
from probing.studies import views
from probing.studies.exports import grid, latex, tables
from probing.studies.exports.figures import study_figures
from probing.studies.exports.methods import study_methods
from probing.studies.exports.records import records_of
from probing.studies.exports.summary import summarise
from probing.studies.schema import StudyRecord
from probing.studies.wording import study_title


@dataclass(frozen=True)
class Study(StudyRecord, SavedResult):
    kind = "study"

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> "Study":
        check_kind(content, name, cls.kind)
        study: Study = validated(cls, content, name, cls.kind)
        return study

    def to_dict(self) -> dict[str, Any]:
        def plain(part: Any) -> Any:  # `asdict` would take a second to copy every number
            if isinstance(part, dict):
                return {key: plain(each) for key, each in part.items()}
            if isinstance(part, tuple):
                return [each if isinstance(each, str) else dict(vars(each)) for each in part]
            return part

        parts = {each.name: plain(getattr(self, each.name)) for each in fields(self)}
        return {"format": FORMAT, **parts}

    def to_json(self, **options: bool) -> str:
        """A line for each record, since a line for each number would double the size."""
        encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

        def lines(part: Any) -> str:
            if not (part and isinstance(part, list)):
                return encode(part)
            return "[\n  " + ",\n  ".join(map(encode, part)) + "\n ]"

        parts = (f" {encode(name)}: {lines(part)}" for name, part in self.to_dict().items())
        return "{\n" + ",\n".join(parts) + "\n}\n"

    @property
    def title(self) -> str:
        return study_title(len(self.models), len(self.languages))

    def to_latex(self) -> str:
        return latex.paper_table(grid.paper_grid(self))

    def summary(self) -> list[str]:
        return summarise(self)

    def methods(self) -> str:
        return study_methods(self)

    def table(self) -> TextTable:
        return tables.ranking_table(self) if self.ranking else tables.score_table(self)

    def tables(self) -> list[TextTable]:
        return [self.table(), *tables.further_tables(self)]

    def records(self) -> list[dict[str, Any]]:
        return records_of(self)

    def figures(self) -> dict[str, Figure]:
        return study_figures(self)

    def heatmap(self, task: str) -> views.Heatmap:
        """The cells of `task`, as models × languages."""
        return views.heatmap(self, task)

    def profiles(self, task: str, language: str | None = None) -> list[views.Profile]:
        """Each model's score on `task` by relative depth.

        Without a `language`, it is the mean over those in which all these models have a score, or
        over each model's own if they share none.
        """
        return views.profiles(self, task, language)

    def transfer_matrix(self, model: str, task: str) -> views.TransferMatrix:
        """The transfer of `model` on `task`, as training languages × test languages."""
        return views.transfer_matrix(self, model, task)
