"""The result of interventions, with everything needed to repeat them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from probing.causal.exports import example_table, intervention_methods, layer_figures, layer_table
from probing.causal.schema import InterventionRecord
from probing.causal.summary import summarise
from probing.exports.figures import Figure
from probing.exports.saved_result import SavedResult
from probing.exports.table import TextTable, commonest_first
from probing.results.saved import check_kind, damaged, validated
from probing.schema import FORMAT


@dataclass(frozen=True)
class InterventionReport(InterventionRecord, SavedResult):
    kind = "intervene"

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> "InterventionReport":
        check_kind(content, name, cls.kind)
        record = validated(InterventionRecord, content, name, cls.kind)
        if not record.layers:
            raise damaged(name, cls.kind, "it has no layers")
        return cls(**vars(record))

    def to_dict(self, *, details: bool = False) -> dict[str, Any]:
        """The examples are left out unless asked for as `details`, because they quote sentences."""
        content = asdict(self if details else replace(self, examples=()))
        return {"format": FORMAT, "kind": self.kind, **content}

    def summary(self) -> list[str]:
        return summarise(self)

    def methods(self) -> str:
        return intervention_methods(self)

    def table(self) -> TextTable:
        return layer_table(self)

    def example_table(self) -> TextTable:
        """A few sentences before and after. Unlike the other tables, it quotes text."""
        return example_table(self)

    def skipped_table(self) -> TextTable:
        rows = [[reason, f"{count:,}"] for reason, count in commonest_first(self.skipped)]
        return TextTable("What gave no tested pair.", ["Reason", "Count"], rows, 1)

    def figures(self) -> dict[str, Figure]:
        return layer_figures(self)

    def records(self) -> list[dict[str, Any]]:
        rows = []
        for layer in self.layers:
            row: dict[str, Any] = {
                "model": self.model.name,
                "feature": self.feature,
                "pairs": self.pairs,
            }
            row |= {"accuracy": self.accuracy, "right": self.right}
            for name, value in vars(layer).items():
                if name.endswith("interval"):
                    row[f"{name}_low"], row[f"{name}_high"] = value or (None, None)
                else:
                    row[name] = value
            rows.append(row)
        return rows
