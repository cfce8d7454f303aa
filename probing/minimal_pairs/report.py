"""The result of a run on minimal pairs."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from math import isnan
from typing import Any

from probing.exports.figures import Figure
from probing.exports.saved_result import SavedResult
from probing.exports.table import TextTable, flatten
from probing.minimal_pairs.outcomes import Outcomes
from probing.minimal_pairs.schema import PairsRecord
from probing.minimal_pairs.tables import further_tables, pairs_figures, sets_table
from probing.minimal_pairs.wording import pairs_methods, summarise
from probing.results.loading import parse_report
from probing.schema import FINAL, FORMAT
from probing_data.errors import InputError
from probing_data.files import write_file
from probing_data.minimal_pairs.pair import PairSet
from probing_data.minimal_pairs.saving import pair_records, pairs_text, separator_of

OF_PROBES = ("analyses", "erasure", "best_layers", "details")  # they are empty, or say nothing


@dataclass(frozen=True, kw_only=True)
class PairsReport(PairsRecord, SavedResult):
    kind = "pairs"

    # By the model itself. A report that was saved and loaded has none.
    scored_pairs: tuple[tuple[PairSet, Outcomes], ...] = field(
        default=(), repr=False, compare=False
    )

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> "PairsReport":
        return cls(**parse_report(content, name, PairsRecord))

    def to_dict(self, *, details: bool = False) -> dict[str, Any]:
        """The failures are left out unless `details` are asked for, since they quote the pairs."""
        failures = self.failures if details else {}
        content = asdict(replace(self, scores=(), scored_pairs=(), failures=failures))
        for name in (*OF_PROBES, "scored_pairs"):
            del content[name]
        scores = [
            {
                name: value
                for name, value in each.flat().items()
                if name not in ("mdl", "dev_value", "dev_accuracy")
            }
            for each in self.scores
        ]
        return {"format": FORMAT, "kind": self.kind, **content, "scores": scores}

    def pair_records(self) -> list[dict[str, Any]]:
        """A row for each pair, with the model's scores for its two sentences."""
        if not self.scored_pairs:
            raise InputError("A saved report holds no pairs. Run it again, and save them too.")
        return [
            {
                **record,
                "log_probability_good": None if isnan(good) else good,
                "log_probability_bad": None if isnan(bad) else bad,
                "right": None if left_out else int(good > bad),
                "left_out": left_out,
            }
            for pair_set, each in self.scored_pairs
            for record, good, bad, left_out in zip(
                pair_records(pair_set), each.good, each.bad, each.left_out, strict=True
            )
        ]

    def pairs_text(self, file_name: str | os.PathLike[str] = "pairs.tsv") -> str:
        """The `pair_records` as TSV, CSV or JSON Lines, by the end of the `file_name`."""
        return pairs_text(self.pair_records(), separator_of(os.fspath(file_name)))

    def save_pairs(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.pairs_text(path))

    def summary(self) -> list[str]:
        return summarise(self)

    def methods(self) -> str:
        return pairs_methods(self)

    def table(self) -> TextTable:
        return sets_table(self)

    def tables(self) -> list[TextTable]:
        return [self.table(), *further_tables(self).values()]

    def records(self) -> list[dict[str, Any]]:
        """Of whole sets, then of their parts, then of means."""

        def row(task: str, checkpoint: str, by: str, label: str, pairs: Any, of: Any) -> Any:
            names = {"model": self.title, "task": task, "checkpoint": checkpoint}
            numbers = {"pairs": pairs, "accuracy": of.value, "interval": of.interval}
            return flatten({**names, "by": by, "label": label, **numbers})

        return [
            *(row(s.task, s.checkpoint, "", "", s.pairs, s) for s in self.scores),
            *(row(p.task, FINAL, p.by, p.label, p.pairs, p) for p in self.parts + self.phenomena),
            *(row("", a.checkpoint, "mean", a.name, None, a) for a in self.averages),
        ]

    def figures(self) -> dict[str, Figure]:
        return pairs_figures(self)
