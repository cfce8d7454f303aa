"""Who may read what of a run.

Anyone with the link reads the numbers. Words and labels from the owner's own tasks or corpus are
for the owner, until the owner shares them.
"""

import json
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja.errors import HttpError

from linspector_web.models import Detail, Run
from linspector_web.security.owners import owner_of

Json = dict[str, Any]


@dataclass(frozen=True)
class Reading:
    """A run, as one request may see it."""

    run: Run
    owned: bool

    @classmethod
    def of(cls, request: HttpRequest, run_id: UUID) -> "Reading":
        run = Run.objects.defer("report").filter(pk=run_id).first()
        owned = run is not None and run.owner == owner_of(request)
        if run is None or not (owned or run.lasting):
            raise Http404
        return cls(run, owned)

    @property
    def sees_text(self) -> bool:
        return self.owned or self.run.shares_text

    @property
    def error(self) -> str:
        """A failure may quote a line of an upload, so only the owner reads it."""
        if self.owned or not self.run.error:
            return self.run.error
        return "The run failed. Its owner can see why."

    def report(self) -> Json:
        report: Json = self.run.report or {}
        if self.sees_text:
            return self._with_quotes(report) if report.get("has_private_text") else report
        if self.run.parameters.get("task_uploads"):
            return _without_words(report)
        return _with_numbered_labels(report) if report.get("has_private_text") else report

    def _with_quotes(self, explanation: Json) -> Json:
        """An explanation of units, with the private n-grams that are stored apart from it."""
        texts = {each.name: each.json for each in self.details().filter(name__startswith="text-")}
        sets = [
            _quoted(each, json.loads(texts[f"text-{number}"])["units"])
            for number, each in enumerate(explanation["sets"])
        ]
        return {**explanation, "sets": sets}

    def details(self) -> QuerySet[Detail]:
        return self.run.details.all() if self.sees_text else self.run.details.filter(private=False)

    def detail(self, name: str) -> Detail:
        detail = self.run.details.filter(name=name).first() if name.isprintable() else None
        if detail is None:
            raise Http404
        if detail.private and not self.sees_text:
            raise HttpError(
                403, "This quotes its owner's own text, which the owner has not shared."
            )
        return detail


def _quoted(unit_set: Json, quotes: list[list[Json]]) -> Json:
    units = [
        {**unit, "top": [quote | entry for quote, entry in zip(top, unit["top"], strict=True)]}
        for unit, top in zip(unit_set["units"], quotes, strict=True)
    ]
    return {**unit_set, "units": units}


def _without_examples(notices: list[Json]) -> list[Json]:
    return [{**notice, "examples": []} for notice in notices]


def _without_words(probe: Json) -> Json:
    return {
        **probe,
        "how_read": [],
        "notices": _without_examples(probe["notices"]),
        "checkpoints": [
            {**each, "lookup": each["lookup"] and {**each["lookup"], "unknown_examples": []}}
            for each in probe["checkpoints"]
        ],
    }


def _with_numbered_labels(explanation: Json) -> Json:
    """An explanation of units, whose quotes are in its details, with "label 1" and so on."""
    trained_on = explanation.get("training", {}).get("labels", [])
    labels = dict.fromkeys(explanation["labels"] + trained_on)
    names = {label: f"label {number}" for number, label in enumerate(labels, 1)}
    names |= {explanation[usual]: usual for usual in ("other", "dead")}

    def renamed(key: str, value: Any) -> Any:
        match key:
            case "label" | "other" | "dead" if isinstance(value, str):
                return names[value]
            case "labels":
                return [names[label] for label in value]
            case "notices":
                return _without_examples(value)
            case "counts" | "shuffled" | "confirmed" | "confirmed_shuffled" | "sentences" if value:
                return {names[label]: count for label, count in value.items()}
            case "layers" | "sets" | "units" | "top":
                return [within(part) for part in value]
        return within(value) if key == "training" else value

    def within(part: Json) -> Json:
        return {key: renamed(key, value) for key, value in part.items()}

    return within(explanation)
